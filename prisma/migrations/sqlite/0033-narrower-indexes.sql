-- DropIndex
DROP INDEX "Run_parentRunId_idx";

-- DropIndex
DROP INDEX "Attempt_childRunId_idx";

-- DropIndex
DROP INDEX "JudgedRun_parentRunId_idx";

-- DropIndex
DROP INDEX "Occurrence_day_idx";

-- DropIndex
DROP INDEX "StepDay_pipelineId_timedOutAfterMs_idx";

-- DropIndex
DROP INDEX "AssetLink_assetId_idx";

-- DropIndex
DROP INDEX "Load_inferredFor_at_idx";

-- DropIndex
DROP INDEX "IncidentDecision_incidentId_idx";

-- CreateIndex
CREATE INDEX "Run_parentRunId_idx" ON "Run"("parentRunId") WHERE "parentRunId" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Attempt_childRunId_idx" ON "Attempt"("childRunId") WHERE "childRunId" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Attempt_runId_childRunId_idx" ON "Attempt"("runId", "childRunId") WHERE COALESCE("childRunId", '') <> '';

-- CreateIndex
CREATE INDEX "JudgedRun_manual_idx" ON "JudgedRun"("pipelineId", "startedAt") WHERE "manual";

-- CreateIndex
CREATE INDEX "JudgedRun_parentRunId_idx" ON "JudgedRun"("parentRunId") WHERE "parentRunId" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Occurrence_day_idx" ON "Occurrence"("day", "kind", "incidentId", "runId", "id", "step", "recovered", "failedAt", "runStartedAt", "evidence");

-- CreateIndex
CREATE INDEX "StepDay_pipelineId_timedOutAfterMs_idx" ON "StepDay"("pipelineId", "timedOutAfterMs") WHERE "timedOutAfterMs" > 0;

-- CreateIndex
CREATE INDEX "StepDay_trouble_idx" ON "StepDay"("pipelineId", "step", "day", "failedRuns", "timedOut", "extraAttempts") WHERE "failedRuns" > 0 OR "timedOut" > 0 OR "extraAttempts" > 0;

-- CreateIndex
CREATE INDEX "AssetLink_assetId_pipelineId_idx" ON "AssetLink"("assetId", "pipelineId");

-- CreateIndex
CREATE INDEX "Load_inferredFor_at_idx" ON "Load"("inferredFor", "at") WHERE "inferredFor" IS NOT NULL;

-- CreateIndex
CREATE INDEX "IncidentDecision_incidentId_withdrawnAt_state_idx" ON "IncidentDecision"("incidentId", "withdrawnAt", "state");
