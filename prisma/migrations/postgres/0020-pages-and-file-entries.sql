-- AlterTable
ALTER TABLE "AlertNotice" ADD COLUMN     "escalatesAt" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "FileEntry" (
    "section" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "adopted" BOOLEAN NOT NULL,
    "places" JSONB NOT NULL,

    CONSTRAINT "FileEntry_pkey" PRIMARY KEY ("section","id")
);

-- CreateTable
CREATE TABLE "AlertPage" (
    "channelId" INTEGER NOT NULL,
    "topic" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "about" JSONB NOT NULL,
    "decisionIds" JSONB NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "AlertPage_pkey" PRIMARY KEY ("channelId","topic")
);
