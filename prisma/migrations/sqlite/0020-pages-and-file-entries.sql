-- AlterTable
ALTER TABLE "AlertNotice" ADD COLUMN "escalatesAt" DATETIME;

-- CreateTable
CREATE TABLE "FileEntry" (
    "section" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "adopted" BOOLEAN NOT NULL,
    "places" JSONB NOT NULL,

    PRIMARY KEY ("section", "id")
);

-- CreateTable
CREATE TABLE "AlertPage" (
    "channelId" INTEGER NOT NULL,
    "topic" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "about" JSONB NOT NULL,
    "decisionIds" JSONB NOT NULL,
    "at" DATETIME NOT NULL,

    PRIMARY KEY ("channelId", "topic")
);
