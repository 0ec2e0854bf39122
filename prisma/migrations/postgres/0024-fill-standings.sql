-- Ahead of any rebuild, so that triage fills at once. Until then, pages say that data is still being checked.
INSERT INTO "Pending" ("kind", "key", "rank") SELECT 'closing', "id", 1 FROM "Occurrence" WHERE true ON CONFLICT DO NOTHING;

INSERT INTO "Pending" ("kind", "key", "rank") SELECT 'standing', CAST("id" AS TEXT), 1 FROM "Incident" WHERE true ON CONFLICT DO NOTHING;

INSERT INTO "Pending" ("kind", "key", "rank") SELECT 'match', "id", 1 FROM "Occurrence" WHERE true ON CONFLICT DO NOTHING;
