-- CreateTable
CREATE TABLE "_revision" (
    "value" BIGINT NOT NULL
);

INSERT INTO "_revision" VALUES (0);
