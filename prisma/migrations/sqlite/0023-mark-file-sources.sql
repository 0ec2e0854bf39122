-- The config file's sources are now marked as all else that it sets is.
INSERT INTO "FileEntry" ("section", "id", "adopted", "places")
SELECT 'sources', "id", FALSE, '{}' FROM "Source" WHERE "fileHash" IS NOT NULL;

ALTER TABLE "Source" DROP COLUMN "fileHash";
