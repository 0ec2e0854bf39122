import { memoize, uniq } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { type Reader, sql } from '@/lib/db';
import { inChunks, isIn, query, loadRowsWith } from '@/lib/db/query';
import { listVersions } from '@/lib/rules/diagnosis/definition-at';
import { type Catalog, NO_CATALOG } from '@/lib/rules/facts/effects';

/** A pipeline's datasets and linked services as they were at a time, or else as they were last seen. */
export type Catalogs = (pipelineId: string, at?: Date) => Catalog;

/** Each pipeline's own workspace, then any that its definitions were imported under, which may be none. */
export async function loadCatalogScopes(db: Reader, pipelineIds?: string[]): Promise<Map<string, string[]>> {
  const select = sql`SELECT a."pipelineId", p."workspace", m."workspace" AS "importedAs" FROM "PipelineAlias" a
    JOIN "Mention" m ON m."key" = a."mentionKey" JOIN "Pipeline" p ON p."id" = a."pipelineId" WHERE m."source" = 'definition'`;
  type Found = Record<'pipelineId' | 'workspace' | 'importedAs', string>;
  const rows = await (pipelineIds
    ? inChunks(pipelineIds, (ids) => query<Found>(db, sql`${select} AND ${isIn(sql`a."pipelineId"`, ids)}`))
    : query<Found>(db, select));
  return new Map(
    [...groupInto(rows, ({ pipelineId }) => pipelineId)].map(([id, own]) => {
      const names = [
        own[0]?.workspace ?? '',
        ...own
          .map(({ importedAs }) => importedAs)
          .sort()
          .reverse(),
      ];
      return [id, uniq(names.map((name) => name.toLowerCase()))];
    }),
  );
}

/** Gives the catalogs of a pipeline that looks in some of these workspaces, in their order. */
export async function loadWorkspaceCatalogs(db: Reader, workspaces: string[]) {
  const sightings = await loadRowsWith(db, 'CatalogSighting', 'workspace', workspaces);
  const keyOf = (...parts: string[]) => JSON.stringify(parts);
  const versions = new Map(
    [...groupInto(sightings, ({ workspace, kind, name }) => keyOf(workspace, kind, name))].map(
      ([key, seen]) => [key, listVersions(seen)],
    ),
  );
  const changes = uniq(
    [...versions.values()].flatMap((all) => all.slice(1).map(({ seenAt }) => seenAt.getTime())),
  );
  changes.sort((a, b) => a - b);

  return (scopes: string[]) => {
    // Runs between two changes share one catalog, and with it what has been worked out from it.
    const catalogAt = memoize((time: number): Catalog => (kind, name) => {
      const all = scopes
        .map((workspace) => versions.get(keyOf(workspace, kind, name.toLowerCase())))
        .find(Boolean);
      return (all?.findLast(({ seenAt }) => seenAt.getTime() <= time) ?? all?.[0])?.content;
    });
    return (at?: Date) =>
      sightings.length ? catalogAt(changes.findLast((time) => !at || time <= at.getTime()) ?? 0) : NO_CATALOG;
  };
}

/** For some pipelines, or for all. */
export async function loadCatalogs(
  db: Reader,
  pipelineIds?: string[],
  loadWorkspaces = (workspaces: string[]) => loadWorkspaceCatalogs(db, workspaces),
): Promise<Catalogs> {
  const scopes = await loadCatalogScopes(db, pipelineIds);
  const findCatalogs = await loadWorkspaces(uniq([...scopes.values()].flat()).sort());
  const catalogsOf = memoize((pipelineId: string) => findCatalogs(scopes.get(pipelineId) ?? []));
  return (pipelineId, at) => catalogsOf(pipelineId)(at);
}
