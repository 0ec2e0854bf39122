-- DropIndex
DROP INDEX "Occurrence_day_idx";

-- DropIndex
DROP INDEX "AssetLink_pipelineId_idx";

-- CreateTable
CREATE TABLE "RunDrawing" (
    "runId" TEXT NOT NULL PRIMARY KEY,
    "content" JSONB NOT NULL
);

-- CreateTable
CREATE TABLE "Closing" (
    "occurrenceId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "until" DATETIME NOT NULL,
    "incidentId" INTEGER NOT NULL,
    "runId" TEXT NOT NULL,
    "at" DATETIME NOT NULL,

    PRIMARY KEY ("occurrenceId", "kind", "until")
);

-- CreateTable
CREATE TABLE "Standing" (
    "incidentId" INTEGER NOT NULL,
    "from" DATETIME NOT NULL,
    "until" DATETIME NOT NULL,
    "pipelineId" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "place" INTEGER NOT NULL,
    "occurrences" INTEGER NOT NULL,
    "firstMs" REAL NOT NULL,
    "lastMs" REAL NOT NULL,
    "closedMs" REAL,
    "shownId" TEXT NOT NULL,
    "acknowledged" BOOLEAN NOT NULL,
    "assigneeId" TEXT,
    "searchText" TEXT NOT NULL,

    PRIMARY KEY ("incidentId", "from")
);

-- CreateTable
CREATE TABLE "RunbookMatch" (
    "occurrenceId" TEXT NOT NULL PRIMARY KEY,
    "incidentId" INTEGER NOT NULL,
    "failedAt" DATETIME NOT NULL,
    "runbookId" INTEGER,
    "starterId" TEXT
);

-- CreateIndex
CREATE INDEX "Closing_runId_idx" ON "Closing"("runId");

-- CreateIndex
CREATE INDEX "Closing_incidentId_until_idx" ON "Closing"("incidentId", "until");

-- CreateIndex
CREATE INDEX "Standing_state_idx" ON "Standing"("state", "kind", "until", "from", "pipelineId", "place", "lastMs", "incidentId");

-- CreateIndex
CREATE INDEX "Standing_closedMs_idx" ON "Standing"("closedMs");

-- CreateIndex
CREATE INDEX "RunbookMatch_use_idx" ON "RunbookMatch"("runbookId", "starterId", "incidentId", "failedAt");

-- CreateIndex
CREATE INDEX "Occurrence_day_idx" ON "Occurrence"("day", "kind", "incidentId", "runId");

-- CreateIndex
CREATE INDEX "Occurrence_unclosed_idx" ON "Occurrence"("thing", "recovered", "passStartedAt", "failedAt", "incidentId");

-- CreateIndex
CREATE INDEX "PipelineDay_newestInLogAt_pipelineId_day_idx" ON "PipelineDay"("newestInLogAt", "pipelineId", "day");

-- CreateIndex
CREATE INDEX "AssetLink_pipelineId_step_assetId_idx" ON "AssetLink"("pipelineId", "step", "assetId");

-- CreateIndex
CREATE INDEX "AssetEdge_toId_idx" ON "AssetEdge"("toId");

-- CreateIndex
CREATE INDEX "Asset_kind_idx" ON "Asset"("kind");

-- CreateIndex
CREATE INDEX "IncidentDecision_state_idx" ON "IncidentDecision"("state", "withdrawnAt", "expiresAt", "incidentId");

-- CreateIndex
CREATE INDEX "ConfirmedRerun_rerunId_idx" ON "ConfirmedRerun"("rerunId");
