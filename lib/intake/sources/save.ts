import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import type { Db, Reader, Row, Tx } from '@/lib/db';
import { UserError, badInput } from '@/lib/base/errors';
import type { JsonObject } from '@/lib/base/json';
import { oneLine } from '@/lib/base/validate';
import { loadIsInFile, refuseIfInFile } from '@/lib/store/loaders/file-entries';
import { findSourceKind } from './kinds';
import { listStoredSecretNames } from './settings';
import { acceptSourceSettings } from './shared-credential';

export const SourceInput = z.strictObject({
  name: z.string('is needed').trim().min(1, 'is needed').max(100).check(oneLine),
  kind: z.string('is needed'),
  everyMinutes: z.number().int().min(1).max(1440).default(5),
  paused: z.boolean().default(false),
  settings: z.record(z.string(), z.unknown()),
});
export type SourceInput = z.output<typeof SourceInput>;

/** What a source knows before its first sync. */
const UNREAD = {
  lastTryAt: null,
  lastGoodAt: null,
  newestAt: null,
  error: null,
  notes: [],
  progress: [],
  workspaces: [],
  rejectedCount: 0,
  rejected: [],
  uncheckedRuns: 0,
};

export async function findSource(db: Reader, id: string): Promise<Row.Source> {
  const source = await db.client.source.findUnique({ where: { id } });
  if (!source) throw new UserError('not-found', 'There is no such source.');
  return source;
}

/** What an admin may see of a source's settings. Its secrets are only named. */
export async function findEditableSource(db: Reader, id: string) {
  const source = await findSource(db, id);
  const { name, kind, everyMinutes, paused } = source;
  const settings = source.settings as JsonObject;
  return {
    id,
    name,
    kind,
    everyMinutes,
    paused,
    settings,
    storedSecrets: listStoredSecretNames(source),
    inConfigFile: (await loadIsInFile(db, 'sources'))(id),
  };
}
export type EditableSource = Awaited<ReturnType<typeof findEditableSource>>;

async function forgetPlace({ client }: Tx, sourceId: string) {
  const where = { sourceId };
  await client.sourceCursor.deleteMany({ where });
  await client.sourceHint.deleteMany({ where });
  await client.followedRun.deleteMany({ where });
}

/** Adds a source, or replaces `before`. The form and the config file both end here. */
export async function writeSource(
  tx: Tx,
  actor: Pick<Actor, 'name'>,
  { input, before, fromFile }: { input: SourceInput; before?: Row.Source; fromFile?: boolean },
  now: Date,
): Promise<string> {
  const { settings: given, ...common } = input;
  if (before && before.kind !== common.kind)
    throw badInput('The kind of a source cannot change. Add another.');
  const { stored } = await acceptSourceSettings(
    tx,
    findSourceKind(common.kind),
    given,
    fromFile ? { naming: 'name' } : { before, naming: 'label' },
  );
  const id = before?.id ?? randomUUID();
  if (await tx.client.source.count({ where: { name: common.name, id: { not: id } } }))
    throw new UserError('conflict', `There is already a source named "${common.name}".`);

  // Dropping the lease stops a sync that is still using the old settings.
  const data = { ...common, ...stored, dueAt: now, forced: true, leaseId: null, leasedUntil: null };
  const afresh = before?.target !== stored.target;
  if (afresh) await forgetPlace(tx, id);
  if (before) await tx.client.source.update({ where: { id }, data: { ...data, ...(afresh && UNREAD) } });
  else await tx.client.source.create({ data: { id, ...data, ...UNREAD, createdAt: now } });
  await recordAudit(
    tx,
    actor,
    before ? 'source.change' : 'source.add',
    common.name,
    JSON.stringify({ ...common, ...stored.settings }),
  );
  return id;
}

/** What it has fetched stays. */
export async function dropSource(
  tx: Tx,
  actor: Pick<Actor, 'name'>,
  { id, name }: Row.Source,
): Promise<void> {
  await forgetPlace(tx, id);
  await tx.client.source.delete({ where: { id } });
  await recordAudit(tx, actor, 'source.remove', name);
}

async function findEditable(tx: Tx, id: string) {
  await refuseIfInFile(tx, 'sources', id);
  return findSource(tx, id);
}

export const addSource = (db: Db, actor: Actor, input: SourceInput, now: Date) =>
  db.write((tx) => writeSource(tx, actor, { input }, now));

export const changeSource = (db: Db, actor: Actor, id: string, input: SourceInput, now: Date) =>
  db.write(async (tx) => writeSource(tx, actor, { input, before: await findEditable(tx, id) }, now));

export const removeSource = (db: Db, actor: Actor, id: string) =>
  db.write(async (tx) => dropSource(tx, actor, await findEditable(tx, id)));
