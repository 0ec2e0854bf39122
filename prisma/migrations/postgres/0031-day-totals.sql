-- CreateTable
CREATE TABLE "DayTotal" (
    "day" INTEGER NOT NULL,
    "clean" INTEGER NOT NULL,
    "retried" INTEGER NOT NULL,
    "unchecked" INTEGER NOT NULL,
    "swallowed" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "cancelled" INTEGER NOT NULL,

    CONSTRAINT "DayTotal_pkey" PRIMARY KEY ("day")
);

INSERT INTO "DayTotal" ("day", "clean", "retried", "unchecked", "swallowed", "failed", "cancelled")
SELECT "day", SUM("clean"), SUM("retried"), SUM("unchecked"), SUM("swallowed"), SUM("failed"), SUM("cancelled")
FROM "PipelineDay" GROUP BY "day";
