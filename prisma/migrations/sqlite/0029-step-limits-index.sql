-- DropIndex
DROP INDEX "StepDay_day_timedOut_extraAttempts_idx";

-- CreateIndex
CREATE INDEX "StepDay_day_idx" ON "StepDay"("day", "timedOut", "extraAttempts", "longestMs", "limitMs");
