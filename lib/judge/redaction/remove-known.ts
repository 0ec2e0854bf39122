import { isEqual, mapValues, minBy, once } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { type Row, type Tx, sql } from '@/lib/db';
import { inChunks, isIn, query, loadRowsWith } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { matchJobs } from '@/lib/rules/diagnosis/started-jobs';
import type { RunFacts } from '@/lib/rules/diagnosis/types';
import { unpackJson } from '@/lib/rules/values/cells';
import { collectSecrets, mapStrings } from '@/lib/base/redaction/found-secrets';
import { listFreeText, mapFreeText } from '@/lib/rules/facts/fact-secrets';
import { REDACTED, redactText, redactWhole } from '@/lib/base/redaction/redact';
import { getFingerprintKey, createSecretRemover } from '@/lib/store/facts/secret-fingerprints';
import { loadLogEntries } from '@/lib/store/loaders/log-entries';
import { noteLeftovers } from './leftovers';
import { type Found, markValues } from '@/lib/store/facts/secret-marks';
import { changeDeliveryText } from './stored-text';

type Member = RunFacts & { pipelineId: string };
type Change = (text: string) => string;

/** The marks of each run: its own, and those of its pipeline's definitions. */
async function loadMarks(tx: Tx, runs: Member[]): Promise<(run: Member) => Row.SecretMark[]> {
  const own = await loadRowsWith(
    tx,
    'SecretMark',
    'scope',
    runs.map(({ id }) => id),
  );
  const declared = await inChunks(
    runs.map(({ pipelineId }) => pipelineId),
    (ids) =>
      query<Row.SecretMark>(
        tx,
        sql`SELECT a."pipelineId" AS "scope", s."kind", s."mark" FROM "PipelineAlias" a
            JOIN "SecretMark" s ON s."scope" = a."mentionKey" WHERE ${isIn(sql`a."pipelineId"`, ids)}`,
      ),
  );
  const marks = groupInto([...own, ...declared], ({ scope }) => scope);
  return ({ id, pipelineId }) => [id, pipelineId].flatMap((scope) => marks.get(scope) ?? []);
}

const listValueMarks = (marks: Row.SecretMark[]) =>
  marks.flatMap(({ kind, mark }) => (kind === 'value' ? mark : []));

/** Tells whether a text that was stored earlier holds what is now known to be a secret, by its form or from these runs. */
export async function createSecretTest(tx: Tx, runs: Member[]): Promise<(text: string) => boolean> {
  const marks = listValueMarks(runs.flatMap(await loadMarks(tx, runs)));
  const remove = marks.length ? createSecretRemover(getFingerprintKey(), new Set(marks)) : String;
  return (text) => redactText(remove(text)) !== text;
}

/** Runs that call one another, at any distance. */
function familiesOf(runs: Member[]): Member[][] {
  const above = new Map<string, string>();
  function head(id: string): string {
    let top = id;
    for (let next; (next = above.get(top));) top = next;
    if (top !== id) above.set(id, top);
    return top;
  }
  const starts = matchJobs(runs);
  for (const { id, run, attempts } of runs)
    for (const other of [
      run?.parentRunId,
      starts.get(id)?.parent.id,
      ...attempts.map(({ childRunId }) => childRunId),
    ])
      if (other && head(other) !== head(id)) above.set(head(other), head(id));
  return [...groupInto(runs, ({ id }) => head(id)).values()];
}

/** Blanks the parameters that a definition declares secure, and marks their values. */
async function hideDeclared(tx: Tx, runs: Member[], marksOf: (run: Member) => Row.SecretMark[]) {
  const found: Found = [];
  for (const member of runs) {
    const { id, run } = member;
    const names = marksOf(member).flatMap(({ kind, mark }) => (kind === 'parameter' ? mark : []));
    if (!names.length || !run?.parameters) continue;
    const given = run.parameters;
    const [parameters, secrets] = collectSecrets(() =>
      mapValues(given, (value, name) => {
        if (!value || !names.includes(name.toLowerCase())) return value;
        const hidden = redactWhole(unpackJson(value));
        return typeof hidden === 'string' ? hidden : REDACTED;
      }),
    );
    if (isEqual(parameters, given)) continue;
    await tx.client.run.update({ where: { id }, data: { parameters } });
    found.push([id, secrets]);
  }
  await markValues(tx, found);
  return found.length > 0;
}

const changed = <Stored>(rows: Stored[], change: (row: Stored) => Stored) =>
  rows.flatMap((row) => {
    const next = change(row);
    return isEqual(next, row) ? [] : [next];
  });

/** A row keeps its version, so that reading it again does not bring the secret back. Returns how many changed. */
async function rewrite(tx: Tx, family: Member[], remove: Change): Promise<number> {
  const ids = family.map(({ id }) => id);
  // The rows of these are not in hand.
  const asideIds = family.flatMap(({ id, setAside }) => (setAside ? id : []));
  const clean = <Stored extends object>(row: Stored) => mapFreeText(row, remove);
  const entries = await loadRowsWith(
    tx,
    'LogEntry',
    'key',
    [...family.flatMap(({ log }) => log), ...(await loadLogEntries(tx, asideIds))].map(({ key }) => key),
  );
  const readings = changed(
    await loadRowsWith(
      tx,
      'LogReading',
      'rowKey',
      entries.map(({ rowKey }) => rowKey),
    ),
    (row) => ({ ...row, entry: clean(row.entry as Row.Prisma.JsonObject) }),
  );
  // What stands in for the rows that retention dropped.
  const steps = changed(
    await loadRowsWith(
      tx,
      'StepResult',
      'runId',
      family.flatMap(({ id, pruned }) => (pruned ? id : [])),
    ),
    (row) => ({ ...row, loads: mapStrings(row.loads, remove) }),
  );
  const isTouched = (rows: object[]) => [...listFreeText(rows)].some((text) => remove(text) !== text);
  const runs =
    asideIds.length || isTouched(family.flatMap(({ run }) => run ?? []))
      ? await loadRowsWith(tx, 'Run', 'id', ids)
      : [];
  const attempts = await loadRowsWith(
    tx,
    'Attempt',
    'runId',
    family.flatMap(({ id, attempts, setAside }) => (setAside || isTouched(attempts) ? id : [])),
  );
  return (
    (await upsert(tx, 'Run', changed(runs, clean), { key: ['id'] })) +
    (await upsert(tx, 'Attempt', changed(attempts, clean), { key: ['runId', 'id'] })) +
    (await upsert(tx, 'LogEntry', changed(entries, clean), { key: ['key'] })) +
    (await upsert(tx, 'LogReading', readings, { key: ['id'] })) +
    (await upsert(tx, 'StepResult', steps, { key: ['runId', 'step'] }))
  );
}

/** An alert may have been made before its run's secret was known. */
async function rewriteAlerts(tx: Tx, family: Member[], remove: Change) {
  const failures = await loadRowsWith(
    tx,
    'Occurrence',
    'runId',
    family.map(({ id }) => id),
  );
  const since = minBy(failures, ({ runStartedAt }) => runStartedAt.getTime())?.runStartedAt;
  if (!since) return;
  // A waiting message gathers later alerts, so it may be older than the run.
  const told = await tx.client.alertDelivery.findMany({ where: { dueAt: { gte: since } } });
  await upsert(
    tx,
    'AlertDelivery',
    changed(told, (row) => changeDeliveryText(row, remove)),
    { key: ['id'] },
  );
}

/**
 * Removes from the stored facts of whole families every value that one of their runs shows to be secret.
 * Says whether anything changed, and so must be loaded again.
 */
export async function removeKnownSecrets(tx: Tx, runs: Member[]): Promise<boolean> {
  let marksOf = await loadMarks(tx, runs);
  if (!runs.some((run) => marksOf(run).length)) return false;
  let touched = await hideDeclared(tx, runs, marksOf);
  if (touched) marksOf = await loadMarks(tx, runs);
  const key = once(getFingerprintKey);
  for (const family of familiesOf(runs)) {
    const marks = listValueMarks(family.flatMap(marksOf));
    if (!marks.length) continue;
    const remove = createSecretRemover(key(), new Set(marks));
    if (!(await rewrite(tx, family, remove))) continue;
    await rewriteAlerts(tx, family, remove);
    touched = true;
  }
  if (touched) await noteLeftovers(tx);
  return touched;
}
