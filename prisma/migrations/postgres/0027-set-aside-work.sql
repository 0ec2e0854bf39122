-- AlterTable
ALTER TABLE "SetAsideRun" ADD COLUMN     "rank" INTEGER NOT NULL DEFAULT 2;

-- CreateTable
CREATE TABLE "SetAsideWork" (
    "kind" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "rank" INTEGER NOT NULL,
    "pipelineId" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "retryAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SetAsideWork_pkey" PRIMARY KEY ("kind","key")
);

-- CreateIndex
CREATE INDEX "SetAsideWork_retryAt_idx" ON "SetAsideWork"("retryAt");
