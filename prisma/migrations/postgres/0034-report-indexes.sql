-- DropIndex
DROP INDEX "Occurrence_day_idx";

-- CreateIndex
CREATE INDEX "JudgedRun_manual_idx" ON "JudgedRun"("pipelineId", "startedAt") WHERE ("manual");

-- CreateIndex
CREATE INDEX "Occurrence_day_idx" ON "Occurrence"("day", "kind", "incidentId", "runId", "id", "step", "recovered", "failedAt", "runStartedAt", "evidence");
