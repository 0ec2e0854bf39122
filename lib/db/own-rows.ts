// SQL conditions for what belongs to some workspaces. Each takes the columns or the alias of the row around it.
import { REPORTED_RUN } from '@/lib/rules/assets/loads';
import type { JsonSql } from './json-sql';

export const isOwnWorkspace = (name: string) => `LOWER(${name}) IN (SELECT "name" FROM own_names)`;

/** `IS TRUE` makes PostgreSQL hash the list once. As a join, it would read the list through for each row. */
export const isOwnPipeline = (id: string) => `((${id} IN (SELECT "id" FROM own_pipelines)) IS TRUE)`;

/** Without the offset, PostgreSQL may list all their runs to look up one. */
export const isOwnRun = (id: string) =>
  `EXISTS (SELECT 1 FROM own_runs r WHERE r."id" = ${id} LIMIT 1 OFFSET 0)`;

export const isOwnIncident = (id: string) => `EXISTS (SELECT 1 FROM own_incidents i WHERE i."id" = ${id})`;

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

/** A link's inputs are searched for each asset only up to this size, since a loop may read thousands of tables. */
const FEW_INPUTS_BYTES = 2000;

/** Whether their steps read an asset. Edges lead to the links to look in, unless they have yet to be made anew. */
function isOwnInput(json: JsonSql, id: string) {
  const isListed = `${id} IN (SELECT "id" FROM own_inputs)`;
  return `CASE WHEN EXISTS (SELECT 1 FROM "Pending" WHERE "kind" = 'lineage'
      UNION ALL SELECT 1 FROM "SetAsideWork" WHERE "kind" = 'lineage') THEN ${isListed}
    ELSE EXISTS (SELECT 1 FROM "AssetEdge" e CROSS JOIN "AssetLink" w WHERE e."fromId" = ${id} AND w."assetId" = e."toId"
      AND CASE WHEN NOT ${isOwnPipeline('w."pipelineId"')} THEN w."pipelineId" = '' AND ${isListed}
        WHEN ${json.sizeOf('w."inputs"')} > ${FEW_INPUTS_BYTES} THEN ${isListed}
        ELSE EXISTS (SELECT 1 FROM ${json.elementsOf('w."inputs"')} WHERE element.value ->> 'id' = ${id}) END) END`;
}

/** What their steps write and read, what lies in their Fabric items, and the reports that their owner rules name. */
export const isOwnAsset = (
  json: JsonSql,
  id: string,
  host = `(SELECT h."host" FROM "Asset" h WHERE h."id" = ${id})`,
) =>
  `(${id} <> '' AND (EXISTS (SELECT 1 FROM own_links w WHERE w."assetId" = ${id}) OR ${id} IN (SELECT "id" FROM own_strays)
    OR ${host} IN (SELECT "id" FROM own_hosts) OR ${isOwnInput(json, id)}))`;

/** As `matchesGlob` does it. */
export const matchesGlobSql = (name: string, glob: string) =>
  `LOWER(${name}) LIKE REPLACE(REPLACE(REPLACE(REPLACE(LOWER(${glob}), '!', '!!'), '%', '!%'), '_', '!_'), '*', '%') ESCAPE '!'`;

export const someOwnPipeline = (condition: string) =>
  `EXISTS (SELECT 1 FROM own_pipelines p WHERE ${condition})`;

/** Never worked out whole, only looked into by key. Conditions that share one also share SQLite's index of `own_pipelines`. */
export const OWN_LOOKUPS = {
  own_runs: `SELECT r."id" FROM "JudgedRun" r WHERE ${isOwnPipeline('r."pipelineId"')}`,
  own_incidents: `SELECT i."id" FROM "Incident" i WHERE ${isOwnPipeline('i."pipelineId"')}`,
  own_links: `SELECT l."assetId" FROM "AssetLink" l WHERE ${isOwnPipeline('l."pipelineId"')}`,
};

/** The lists that the conditions look into, besides `own_names`. Each reads only those before it. */
export function listOwnSets({ elementsOf }: JsonSql) {
  const selectInputs = (condition: string) =>
    `SELECT element.value ->> 'id' AS "id" FROM "AssetLink" l CROSS JOIN ${elementsOf('l."inputs"')} WHERE ${condition}`;
  return {
    own_pipelines: `SELECT p."id", p."name", p."workspace", p."itemId" FROM "Pipeline" p
    WHERE ${isOwnWorkspace(`COALESCE((SELECT m."workspace" FROM "Pipeline" m WHERE m."id" = p."mergedIntoId"), p."workspace")`)}`,
    own_inputs: selectInputs(
      `l."pipelineId" IN (SELECT "id" FROM own_pipelines UNION SELECT '') AND ${isOwnLink('l')}`,
    ),
    // Their assets to which neither a link of their pipelines nor an edge leads.
    own_strays: `SELECT l."assetId" AS "id" FROM "AssetLink" l WHERE l."pipelineId" = '' AND (${isOwnLink('l')}
        OR l."target" ->> 'evidence' = 'owner-rule' AND EXISTS (SELECT 1 FROM ${elementsOf('l."inputs"')} WHERE ${isOwnPipeline(`element.value ->> 'host'`)}))
      UNION ALL ${selectInputs(`l."assetId" = '' AND ${isOwnLink('l')}`)}`,
    own_hosts: `SELECT "id" FROM own_pipelines
      UNION ALL SELECT element.value ->> 'id' FROM "ItemSighting" s CROSS JOIN ${elementsOf('s."items"')}
        WHERE ${isOwnWorkspace(`element.value ->> 'workspace'`)}`,
  };
}
