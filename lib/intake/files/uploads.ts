import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { z } from 'zod';
import { spendTry } from '@/lib/auth/rate-limit';
import { type Actor, COMMAND_LINE } from '@/lib/auth/rights';
import { findDeltaTables } from '@/lib/intake/connectors/delta/among-files';
import { DAY, MINUTE } from '@/lib/base/days';
import type { Db, Reader } from '@/lib/db';
import { UserError, badInput } from '@/lib/base/errors';
import { cleanName } from '@/lib/rules/values/fields';
import type { InputFile } from '@/lib/rules/formats/input/input-file';
import { LIMITS } from '@/lib/rules/values/limits';
import { judgeNews } from '@/lib/judge/judge';
import { enqueueJob } from '@/lib/store/queues/jobs';
import { getImport, updateImport } from './import-history';
import { importFiles } from './import-files';
import type { Input, ReadBatches } from './read-batches';
import { readSpooled, removeSpooled, makeUploadTooLargeError, writeSpooled } from './spool';

export const Upload = z.object({
  path: z.string().min(1).max(400),
  modified: z.coerce.number().min(0).max(7e12).optional(),
  size: z.coerce.number().optional(),
});

/** Counts an import that is begun, or a file sent to be previewed, against its sender's allowance. */
export const spendUpload = (db: Db, { kind, id }: Actor, now: Date) =>
  spendTry(
    db,
    [{ key: `import:${kind}:${id}`, max: LIMITS.importsPerMinute, windowMs: MINUTE }],
    now,
    (wait) =>
      `More than ${LIMITS.importsPerMinute} imports in a minute. Earlier ones are kept; try this one again in ${wait} seconds.`,
  );

async function requireUploading(db: Reader, id: string) {
  if ((await getImport(db, id)).state !== 'uploading')
    throw new UserError('conflict', 'This import has already started.');
}

export async function addUpload(
  db: Db,
  importId: string,
  { path, modified, size: announced = 0 }: z.output<typeof Upload>,
  body: AsyncIterable<Uint8Array> | null,
): Promise<{ size: number }> {
  if (announced > LIMITS.uploadBytes) throw makeUploadTooLargeError();
  await requireUploading(db, importId);
  if ((await db.client.uploadedFile.count({ where: { importId } })) >= LIMITS.uploadFiles)
    throw new UserError(
      'too-large',
      `An import can have at most ${LIMITS.uploadFiles} files. Zip them, or import them in turns.`,
    );
  const id = randomUUID();
  const size = await writeSpooled(importId, id, body ?? []);
  await db.write(async (tx) => {
    await requireUploading(tx, importId);
    await tx.client.uploadedFile.create({
      data: { id, importId, path: cleanName(path), size, modifiedAt: new Date(modified ?? Date.now()) },
    });
    await tx.client.import.update({ where: { id: importId }, data: { bytesTotal: { increment: size } } });
  });
  return { size };
}

export function startUploaded(db: Db, id: string) {
  return db.write(async (tx) => {
    await requireUploading(tx, id);
    if (!(await tx.client.uploadedFile.count({ where: { importId: id } })))
      throw badInput('Add at least one file first.');
    await tx.client.import.update({ where: { id }, data: { state: 'queued' } });
    await enqueueJob(tx, 'import', id, new Date());
    return getImport(tx, id);
  });
}

export async function discardUploads(db: Db, importId: string): Promise<void> {
  await removeSpooled(importId);
  await db.write((tx) => tx.client.uploadedFile.deleteMany({ where: { importId } }));
}

/** The thread that reads a large import calls this too, with a connection of its own. */
export async function listUploadedInputs(db: Reader, importId: string): Promise<Input[]> {
  const uploads = await db.client.uploadedFile.findMany({ where: { importId }, orderBy: { path: 'asc' } });
  const files: InputFile[] = uploads.map(({ id: fileId, path, size, modifiedAt }) => ({
    path,
    size,
    modifiedAt,
    bytes: () => readSpooled(importId, fileId),
    range: (start, end) => readSpooled(importId, fileId, start, end),
    sibling: (name) => files.find((other) => other.path === posix.join(posix.dirname(path), name)),
  }));
  const { tables, loose } = findDeltaTables(files);
  return [...loose, ...tables];
}

/** The worker's part. Importing is repeatable, so after a crash it simply starts again. */
export async function importUploaded(db: Db, id: string, read?: ReadBatches): Promise<void> {
  const { options, state } = await getImport(db, id);
  if (state !== 'queued' && state !== 'reading' && state !== 'judging') return;
  if (state !== 'judging') {
    await updateImport(db, id, { state: 'reading' });
    const reports = await importFiles(db, await listUploadedInputs(db, id), options, { importId: id, read });
    await updateImport(db, id, { state: 'judging', files: reports });
  }
  await discardUploads(db, id);
  await judgeNews(db);
  await updateImport(db, id, { state: 'done' });
}

/** Removes uploads that a closed browser left unfinished, and ends the imports of commands that were killed. */
export async function discardAbandoned(db: Db, now: Date): Promise<void> {
  const createdAt = { lt: new Date(now.getTime() - DAY) };
  const killed = await db.client.import.findMany({
    where: { state: { in: ['reading', 'judging'] }, actor: COMMAND_LINE.name, createdAt },
  });
  for (const { id } of killed) await updateImport(db, id, { state: 'failed', error: 'It was interrupted.' });
  const abandoned = await db.client.import.findMany({ where: { state: 'uploading', createdAt } });
  for (const { id } of abandoned) {
    await discardUploads(db, id);
    await db.write((tx) => tx.client.import.delete({ where: { id } }));
  }
}
