-- CreateIndex
CREATE INDEX "JudgedRun_failures_idx" ON "JudgedRun"("verdict", "startedAt", "day", "partOfStep", "pipelineId", "id") WHERE "verdict" IN ('failed', 'swallowed');

-- CreateIndex
CREATE INDEX "JudgedRun_inLog_idx" ON "JudgedRun"("day") WHERE "inLog";

-- CreateIndex
CREATE INDEX "Occurrence_id_recovered_incidentId_idx" ON "Occurrence"("id", "recovered", "incidentId");
