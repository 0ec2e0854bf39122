-- CreateTable
CREATE TABLE "SetAsideRun" (
    "runId" TEXT NOT NULL PRIMARY KEY
);
