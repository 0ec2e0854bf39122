-- DropIndex
DROP INDEX "AssetPeriod_assetId_until_idx";

-- CreateIndex
CREATE INDEX "AssetPeriod_assetId_until_state_from_idx" ON "AssetPeriod"("assetId", "until", "state", "from");
