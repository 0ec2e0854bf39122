import { randomUUID } from 'node:crypto';
import { sumBy } from 'es-toolkit';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import type { Db, Reader, Row, Tx } from '@/lib/db';
import { UserError } from '@/lib/base/errors';
import { ReadOptions } from '@/lib/rules/formats/input/options';
import type { FileReport } from '@/lib/rules/formats/files/file-report';
import { type Paging, makePage } from '@/lib/base/paging';
import { type Outcome, describeOutcome } from './outcome';

export type ImportState =
  'uploading' | 'queued' | 'reading' | 'judging' | 'done' | 'failed' | 'undoing' | 'undone';

function toImport({ report, state, options, outcome: stored, ...row }: Row.Import) {
  const files = (report ?? []) as unknown as FileReport[];
  const outcome = (stored ?? {}) as Outcome;
  const hasOthers = files.some((file) => file.failureCount === null && file.rowCount > 0);
  return {
    ...row,
    notes: describeOutcome(outcome, hasOthers),
    /** How many failure-log entries its undoing removed. */
    removed: outcome.removed ?? null,
    mayHaveHistory: !report || hasOthers,
    options: options as ReadOptions,
    state: state as ImportState,
    files,
    fileCount: files.length,
    rowCount: sumBy(files, (file) => file.rowCount),
    rejectedCount: sumBy(files, (file) => file.rejectedCount),
    /** Files that were skipped, or not read to their end. */
    unreadCount: files.filter((file) => file.error).length,
    // An import that failed or was killed has no report, but may have stored entries.
    mayHaveLog: !report || files.some((file) => file.failureCount !== null && file.rowCount > 0),
  };
}
export type Import = ReturnType<typeof toImport>;

export function beginImport(db: Db, actor: Actor, options: ReadOptions, state: ImportState): Promise<Import> {
  return db.write(async (tx) => {
    const data = {
      id: randomUUID(),
      actor: actor.name,
      workspace: options.workspace ?? '',
      options: ReadOptions.parse(options),
      state,
      bytesRead: 0,
      bytesTotal: 0,
      createdAt: new Date(),
    };
    await recordAudit(tx, actor, 'import.begin', data.id, data.workspace);
    return toImport(await tx.client.import.create({ data }));
  });
}

export async function updateImport(
  db: Db,
  id: string,
  { files, ...change }: Partial<Pick<Import, 'state' | 'files' | 'error'>>,
): Promise<void> {
  const finishedAt = change.state === 'done' || change.state === 'failed' ? new Date() : undefined;
  await db.write((tx) =>
    tx.client.import.update({
      where: { id },
      data: { ...change, finishedAt, report: files?.map((file) => ({ ...file })) },
    }),
  );
}

export async function recordOutcome(tx: Tx, id: string, change: (soFar: Outcome) => Outcome): Promise<void> {
  const row = await tx.client.import.findUnique({ where: { id }, select: { outcome: true } });
  const soFar = (row?.outcome ?? {}) as Outcome;
  await tx.client.import.updateMany({ where: { id }, data: { outcome: { ...soFar, ...change(soFar) } } });
}

export async function getImport(db: Reader, id: string): Promise<Import> {
  const row = await db.client.import.findUnique({ where: { id } });
  if (!row) throw new UserError('not-found', 'There is no such import.');
  return toImport(row);
}

export const listImportsSince = async (db: Reader, time: Date) =>
  (await db.client.import.findMany({ where: { createdAt: { gte: time } } })).map(toImport);

/** Newest first, without each file's report. */
export async function listImports(db: Reader, { cursor, limit }: Pick<Paging, 'cursor' | 'limit'>) {
  const found = await db.client.import.findMany({
    where: { state: { not: 'uploading' } },
    orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
    take: limit + 1,
    ...(cursor && { cursor: { id: cursor }, skip: 1 }),
  });
  const rows = found
    .map(toImport)
    .map(({ files, ...summary }) => ({ ...summary, firstFile: files[0]?.file ?? null }));
  return makePage(rows, limit, ({ id }) => id);
}
export type ImportSummary = Awaited<ReturnType<typeof listImports>>['rows'][number];
