-- AlterTable
ALTER TABLE "User" ADD COLUMN "workspaces" JSONB;

-- AlterTable
ALTER TABLE "ApiToken" ADD COLUMN "workspaces" JSONB;
