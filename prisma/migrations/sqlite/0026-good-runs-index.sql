-- CreateIndex
CREATE INDEX "JudgedRun_pipelineId_verdict_topStartedAt_idx" ON "JudgedRun"("pipelineId", "verdict", "topStartedAt");
