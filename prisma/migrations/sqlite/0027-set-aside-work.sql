-- CreateTable
CREATE TABLE "SetAsideWork" (
    "kind" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "rank" INTEGER NOT NULL,
    "pipelineId" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "since" DATETIME NOT NULL,
    "retryAt" DATETIME NOT NULL,

    PRIMARY KEY ("kind", "key")
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_SetAsideRun" (
    "runId" TEXT NOT NULL PRIMARY KEY,
    "rank" INTEGER NOT NULL DEFAULT 2
);
INSERT INTO "new_SetAsideRun" ("runId") SELECT "runId" FROM "SetAsideRun";
DROP TABLE "SetAsideRun";
ALTER TABLE "new_SetAsideRun" RENAME TO "SetAsideRun";
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE INDEX "SetAsideWork_retryAt_idx" ON "SetAsideWork"("retryAt");
