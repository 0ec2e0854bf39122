-- CreateTable
CREATE TABLE "RunStamp" (
    "runId" TEXT NOT NULL,
    "stamp" TEXT NOT NULL,

    CONSTRAINT "RunStamp_pkey" PRIMARY KEY ("runId")
);
