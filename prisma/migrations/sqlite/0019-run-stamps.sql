-- CreateTable
CREATE TABLE "RunStamp" (
    "runId" TEXT NOT NULL PRIMARY KEY,
    "stamp" TEXT NOT NULL
);
