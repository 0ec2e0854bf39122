-- CreateIndex
CREATE INDEX "PipelineDay_pipeline_idx" ON "PipelineDay"("pipelineId", "day", "newestAt", "runs", "clean", "retried", "unchecked", "swallowed", "failed", "cancelled");

-- CreateIndex
CREATE INDEX "AssetPeriod_state_until_idx" ON "AssetPeriod"("state", "until");
