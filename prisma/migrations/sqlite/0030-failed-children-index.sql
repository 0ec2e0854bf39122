-- DropIndex
DROP INDEX "JudgedRun_verdict_startedAt_id_idx";

-- CreateIndex
CREATE INDEX "JudgedRun_verdict_startedAt_id_parentRunId_idx" ON "JudgedRun"("verdict", "startedAt", "id", "parentRunId");
