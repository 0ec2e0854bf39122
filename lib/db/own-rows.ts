// SQL conditions for what belongs to some workspaces. Each takes the columns or the alias of the row around it.
import { REPORTED_RUN } from '@/lib/rules/assets/loads';
import type { JsonSql } from './json-sql';

export const isOwnWorkspace = (name: string) => `LOWER(${name}) IN (SELECT "name" FROM own_names)`;

export const isOwnPipeline = (id: string) => `${id} IN (SELECT "id" FROM own_pipelines)`;

export const isOwnRun = (id: string) =>
  `EXISTS (SELECT 1 FROM "JudgedRun" r WHERE r."id" = ${id} AND ${isOwnPipeline('r."pipelineId"')})`;

export const isOwnIncident = (id: string) =>
  `EXISTS (SELECT 1 FROM "Incident" i WHERE i."id" = ${id} AND ${isOwnPipeline('i."pipelineId"')})`;

export const isOwnMention = (key: string) =>
  `EXISTS (SELECT 1 FROM "PipelineAlias" a WHERE a."mentionKey" = ${key} AND ${isOwnPipeline('a."pipelineId"')})`;

/** An outage belongs to every workspace in which its thing broke something. */
export const isOwnOutage = (outage: string) =>
  `EXISTS (SELECT 1 FROM "Occurrence" o WHERE o."thing" = ${outage}."thing"
    AND o."failedAt" BETWEEN ${outage}."firstAt" AND ${outage}."lastAt" AND ${isOwnIncident('o."incidentId"')})`;

/** A job that only OpenLineage tells of has no pipeline, and goes by its name. */
export const isOwnJob = (row: string) =>
  `(${row}."pipelineId" = '' AND EXISTS (SELECT 1 FROM "ReportedRun" j WHERE j."workspace" IN (SELECT "name" FROM own_names) AND j."job" = ${row}."step"))`;

/** Two workspaces may each have a job of one name, so its loads decide. */
export const isOwnLink = (link: string) =>
  `(${isOwnPipeline(`${link}."pipelineId"`)} OR ${isOwnJob(link)} AND EXISTS (SELECT 1 FROM "Load" d CROSS JOIN "ReportedRun" j
    WHERE d."assetId" = ${link}."assetId" AND d."linkId" = ${link}."id" AND j."key" = SUBSTR(d."runId", ${REPORTED_RUN.length + 1})
      AND ${isOwnWorkspace('j."workspace"')}))`;

/** The first half answers for most assets, and spares working out the whole list. */
export const isOwnAsset = (id: string) =>
  `(${id} <> '' AND (EXISTS (SELECT 1 FROM "AssetLink" w WHERE w."assetId" = ${id} AND ${isOwnPipeline('w."pipelineId"')})
    OR ${id} IN (SELECT "id" FROM own_assets)))`;

/** As `matchesGlob` does it. */
export const matchesGlobSql = (name: string, glob: string) =>
  `LOWER(${name}) LIKE REPLACE(REPLACE(REPLACE(REPLACE(LOWER(${glob}), '!', '!!'), '%', '!%'), '_', '!_'), '*', '%') ESCAPE '!'`;

export const someOwnPipeline = (condition: string) =>
  `EXISTS (SELECT 1 FROM own_pipelines p WHERE ${condition})`;

/** The lists that the conditions look into, besides `own_names`. Each reads only those before it. */
export const listOwnSets = ({ elementsOf }: JsonSql) => ({
  own_pipelines: `SELECT p."id", p."name", p."workspace", p."itemId" FROM "Pipeline" p
    WHERE ${isOwnWorkspace(`COALESCE((SELECT m."workspace" FROM "Pipeline" m WHERE m."id" = p."mergedIntoId"), p."workspace")`)}`,
  own_links: `SELECT l."assetId", l."inputs" FROM "AssetLink" l
    WHERE l."pipelineId" IN (SELECT "id" FROM own_pipelines UNION SELECT '') AND ${isOwnLink('l')}`,
  // What their steps write and read, what lies in their Fabric items, and the reports that their owner rules name.
  own_assets: `SELECT "assetId" AS "id" FROM own_links
    UNION SELECT element.value ->> 'id' FROM own_links l CROSS JOIN ${elementsOf('l."inputs"')}
    UNION SELECT "id" FROM "Asset" WHERE "host" IN (SELECT "id" FROM own_pipelines
      UNION SELECT element.value ->> 'id' FROM "ItemSighting" s CROSS JOIN ${elementsOf('s."items"')}
        WHERE ${isOwnWorkspace(`element.value ->> 'workspace'`)})
    UNION SELECT l."assetId" FROM "AssetLink" l CROSS JOIN ${elementsOf('l."inputs"')}
      WHERE l."pipelineId" = '' AND l."target" ->> 'evidence' = 'owner-rule' AND ${isOwnPipeline(`element.value ->> 'host'`)}`,
});
