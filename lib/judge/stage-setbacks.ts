// What follows when a stage other than that of the runs throws. Its batches shrink until one key fails alone.
import { describeFault } from '@/lib/base/logging/faults';
import { logError } from '@/lib/base/logging/log';
import { type Db, type Sql, type Tx, sql } from '@/lib/db';
import { deleteWith, isIn, query } from '@/lib/db/query';
import { EVERY_KEY, ORIGINS, type Origin, type PendingKind, getKeyName } from '@/lib/store/queues/pending';
import { clearSetAside, loadSetAsideOfKind, restoreMarks, setMarkAside } from '@/lib/store/queues/set-aside';
import { describeError } from './setbacks';

const ofIncident = (id: Sql) => sql`SELECT "pipelineId" FROM "Incident" WHERE "id" = (${id})`;
const byIncident = (key: string) => ofIncident(sql`${Number(key) || 0}`);
const byOccurrence = (key: string) =>
  ofIncident(sql`SELECT "incidentId" FROM "Occurrence" WHERE "id" = ${key}`);
const byPipeline = (key: string) => sql`SELECT "id" AS "pipelineId" FROM "Pipeline" WHERE "id" = ${key}`;
const byPipelineDay = (key: string) => byPipeline(getKeyName(key));

const PIPELINE_OF: Partial<Record<PendingKind, (key: string) => Sql>> = {
  incident: byIncident,
  acceptance: byIncident,
  standing: byIncident,
  closing: byOccurrence,
  match: byOccurrence,
  pipeline: byPipeline,
  day: byPipelineDay,
  outcome: byPipelineDay,
  due: byPipelineDay,
  load: byPipelineDay,
};

async function setKeyAside(tx: Tx, kind: PendingKind, key: string, error: unknown) {
  const statement = PIPELINE_OF[kind]?.(key);
  const [{ pipelineId = '' } = {}] = statement ? await query<{ pipelineId: string }>(tx, statement) : [];
  await setMarkAside(tx, { kind, key, pipelineId, reason: describeError(error) });
}

/** While identities are set aside, the runs of a new pipeline wait with them. Says whether any of these must. */
export async function holdUnplacedRuns(tx: Tx, runIds: string[]): Promise<boolean> {
  const [identity] = await loadSetAsideOfKind(tx, 'identity');
  if (!identity) return false;
  const unplaced = await query<{ key: string }>(
    tx,
    sql`SELECT r."runId" AS "key" FROM "RunMention" r WHERE ${isIn(sql`r."runId"`, runIds)}
          AND NOT EXISTS (SELECT 1 FROM "PipelineAlias" a WHERE a."mentionKey" = r."mentionKey")`,
  );
  for (const { key } of unplaced)
    await setMarkAside(tx, { kind: 'run', key, pipelineId: '', reason: identity.reason });
  return unplaced.length > 0;
}

/** For the transaction that judges these keys. */
export async function releaseKeys(tx: Tx, kind: PendingKind, keys: string[], origin: Origin): Promise<void> {
  if (!(await clearSetAside(tx, kind, keys, origin)) || kind !== 'identity') return;
  await restoreMarks(tx, await loadSetAsideOfKind(tx, 'run'));
  await deleteWith(tx, 'SetAsideWork', 'kind', ['run']);
}

const getSubject = (key: string) => (key.includes('/') ? getKeyName(key) : key);

function overlap(kind: PendingKind, key: string, other: string): boolean {
  const subjects = [getSubject(key), getSubject(other)];
  // Due times are marked by workspace and by each name of a pipeline, so two of their keys may always mean the same.
  return kind === 'due' || subjects[0] === subjects[1] || subjects.includes(EVERY_KEY);
}

/** The stages that have thrown in one spell of judging. */
export class StageSetbacks {
  private readonly limits = new Map<PendingKind, number>();
  /** By kind and origin, the set-aside keys that its next batch has already waited for. */
  private readonly awaited = new Map<string, string[]>();

  /**
   * Quieter work on the same thing would find what a set-aside mark hides, and tell nobody. So that mark is tried again
   * just before. Says whether these keys must wait for that.
   */
  async restoreOwedNews(tx: Tx, kind: PendingKind, keys: string[], origin: Origin): Promise<boolean> {
    const queue = `${kind}/${origin}`;
    const tried = new Set(this.awaited.get(queue));
    const owed = (await loadSetAsideOfKind(tx, kind)).filter(
      ({ key, rank }) =>
        rank > ORIGINS.indexOf(origin) && !tried.has(key) && keys.some((other) => overlap(kind, key, other)),
    );
    await restoreMarks(tx, owed);
    this.awaited.set(queue, owed.length ? [...tried, ...owed.map(({ key }) => key)] : []);
    return owed.length > 0;
  }

  /** How many keys a stage may take at once, if it is held back. */
  getLimit(kind: PendingKind): number | undefined {
    return this.limits.get(kind);
  }

  noteSuccess({ kind, size }: { kind: PendingKind; size: number }): void {
    const doubled = 2 * (this.limits.get(kind) ?? size);
    if (doubled < size) this.limits.set(kind, doubled);
    else this.limits.delete(kind);
  }

  /** A key is set aside only when it fails alone after an earlier failure, and never for a fault of the disk or the database. */
  async noteFailure(db: Db, kind: PendingKind, keys: string[], error: unknown): Promise<void> {
    if (describeFault(error)) throw error;
    const [key = ''] = keys;
    if (this.limits.get(kind) !== 1) return void this.limits.set(kind, Math.ceil(keys.length / 2));
    logError(`The ${kind} stage could not judge "${key}", which is set aside`, error);
    await db.write((tx) => setKeyAside(tx, kind, key, error));
  }
}
