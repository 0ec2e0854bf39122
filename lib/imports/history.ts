import { randomUUID } from 'node:crypto';
import { audit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import type { Db, Reader, Row } from '@/lib/db';
import { UserError } from '@/lib/errors';
import { ReadOptions } from '@/lib/formats/options';
import type { FileReport } from '@/lib/formats/read-file';

export type ImportState = 'uploading' | 'queued' | 'reading' | 'judging' | 'done' | 'failed';

const toImport = ({ report, state, options, ...row }: Row.Import) => ({
  ...row,
  options: options as ReadOptions,
  state: state as ImportState,
  files: (report ?? []) as unknown as FileReport[],
});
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
    await audit(tx, actor, 'import.begin', data.id, data.workspace);
    return toImport(await tx.client.import.create({ data }));
  });
}

export async function updateImport(
  db: Db,
  id: string,
  { files, ...change }: Partial<Pick<Import, 'state' | 'bytesRead' | 'files' | 'error'>>,
): Promise<void> {
  const finishedAt = change.state === 'done' || change.state === 'failed' ? new Date() : undefined;
  await db.write((tx) =>
    tx.client.import.update({
      where: { id },
      data: { ...change, finishedAt, report: files?.map((file) => ({ ...file })) },
    }),
  );
}

export async function getImport(db: Reader, id: string): Promise<Import> {
  const row = await db.client.import.findUnique({ where: { id } });
  if (!row) throw new UserError('not-found', 'There is no such import.');
  return toImport(row);
}

export const recentImports = async (db: Reader) =>
  (
    await db.client.import.findMany({
      where: { state: { not: 'uploading' } },
      orderBy: { createdAt: 'desc' },
      take: 20,
    })
  ).map(toImport);
