-- AlterTable
ALTER TABLE "RunCause" ADD COLUMN "crosses" BOOLEAN NOT NULL DEFAULT false;

-- CreateIndex
CREATE INDEX "RunCause_crosses_idx" ON "RunCause"("runId", "occurrenceId") WHERE "crosses";
