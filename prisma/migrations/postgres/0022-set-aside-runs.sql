-- CreateTable
CREATE TABLE "SetAsideRun" (
    "runId" TEXT NOT NULL,

    CONSTRAINT "SetAsideRun_pkey" PRIMARY KEY ("runId")
);
