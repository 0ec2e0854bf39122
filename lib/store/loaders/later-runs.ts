import { type Sql, empty, join, raw, sql } from '@/lib/db';
import { whole } from '@/lib/db/limit-statement';
import { isIn } from '@/lib/db/query';
import { ANY_WORK } from '@/lib/rules/diagnosis/same-work';
import { PASSABLE_KINDS, STOPPED } from '@/lib/rules/diagnosis/states';
import { NO_STEP } from '@/lib/rules/diagnosis/types';

// SQL that finds the runs which close an occurrence. Each takes the aliases of the tables around it.

/** The decisions that bear on which runs count as good. */
export interface RunDecisions {
  acceptedIncidents: number[];
  /** When those acceptances were in force. */
  asOf: Date;
  /** Whether there are any. */
  confirmedReruns: boolean;
  /** False while the stored closings lag behind a decision or an upgrade. Each read then searches the runs. */
  trustsClosings: boolean;
}

/** For the judgements that depend on no decision. */
export const NO_DECISIONS: RunDecisions = {
  acceptedIncidents: [],
  asOf: new Date(0),
  confirmedReruns: false,
  trustsClosings: false,
};

/** Asks the table, since a list of every accepted incident could pass the limit on a statement's values. */
export const isAccepted = (incidentId: Sql, { acceptedIncidents, asOf }: RunDecisions): Sql =>
  acceptedIncidents.length
    ? sql`EXISTS (SELECT 1 FROM "IncidentDecision" acceptance WHERE acceptance."incidentId" = ${incidentId} AND acceptance."state" = 'accepted'
        AND acceptance."withdrawnAt" IS NULL AND (acceptance."expiresAt" IS NULL OR acceptance."expiresAt" > ${asOf}))`
    : sql`1 = 0`;

/** A run's occurrences, each as `cause`. A limit that shows the run shows them all, so it need not be asked again. */
export const selectCauses = (run: string): Sql => sql`
  SELECT 1 FROM ${whole('RunCause')} tie JOIN ${whole('Occurrence')} cause ON cause."id" = tie."occurrenceId" WHERE tie."runId" = ${raw(run)}."id"`;

export const hasOnlyAcceptedCauses = (run: string, runDecisions: RunDecisions): Sql =>
  sql`NOT EXISTS (${selectCauses(run)} AND NOT (${isAccepted(sql`cause."incidentId"`, runDecisions)}))`;

function isGood(run: string, runDecisions: RunDecisions): Sql {
  const r = raw(run);
  const accepted = sql`OR (${r}."verdict" = 'swallowed' AND ${r}."complete" AND ${r}."doubtKind" = '' AND NOT ${r}."partOfStep" AND ${hasOnlyAcceptedCauses(run, runDecisions)})`;
  // The concatenation keeps SQLite from starting at the verdict index, which would scan every clean run.
  return sql`(${r}."verdict" || '' IN ('clean', 'retried') ${runDecisions.acceptedIncidents.length ? accepted : empty})`;
}

/** A person can rerun from an activity after the one that failed, which turns green with the work still undone. */
function redidFailedWork(r: Sql): Sql {
  const failed = sql`f."runId" = ${r}."id" AND f."outcome" = 'failed' AND f."role" NOT IN ('control', 'handler') AND f."longestMs" IS NOT NULL`;
  return sql`(NOT EXISTS (SELECT 1 FROM "StepResult" f WHERE ${failed})
    OR EXISTS (SELECT 1 FROM "StepResult" f CROSS JOIN "JudgedRun" tried CROSS JOIN "StepResult" redone
      WHERE ${failed} AND tried."groupId" = g."groupId" AND tried."startedAt" > ${r}."startedAt" AND tried."startedAt" <= g."startedAt"
        AND redone."runId" = tried."id" AND redone."step" = f."step" AND redone."outcome" IN ('succeeded', 'retried')))`;
}

/** The id of a good rerun of a run. */
export function selectGoodRerun(run: string, runDecisions: RunDecisions): Sql {
  const r = raw(run);
  const inGroup = sql`(SELECT g."id" FROM "JudgedRun" g
    WHERE g."groupId" = ${r}."groupId" AND g."startedAt" > ${r}."startedAt" AND ${isGood('g', runDecisions)}
      AND ${redidFailedWork(r)} ORDER BY g."endedAt", g."id" LIMIT 1)`;
  if (!runDecisions.confirmedReruns) return inGroup;
  return sql`COALESCE(${inGroup}, (SELECT g."id" FROM "ConfirmedRerun" c JOIN "JudgedRun" g ON g."id" = c."rerunId" WHERE c."runId" = ${r}."id" AND ${isGood('g', runDecisions)}))`;
}

/** These are tied to no run as its cause. */
const isOfOwnRun = (o: Sql) => sql`${o}."kind" IN ('cancelled', 'empty-load')`;

/** The id of a good rerun of an occurrence's run, or of a parent that waited, with no failed parent waiting above it. */
const searchForRecovery = (occurrence: string, runDecisions: RunDecisions): Sql => sql`(
  CASE WHEN ${isOfOwnRun(raw(occurrence))}
  THEN (SELECT ${selectGoodRerun('holder', runDecisions)} FROM "JudgedRun" holder WHERE holder."id" = ${raw(occurrence)}."runId")
  ELSE (SELECT MIN(${selectGoodRerun('holder', runDecisions)}) FROM "RunCause" link JOIN "JudgedRun" holder ON holder."id" = link."runId"
    WHERE link."occurrenceId" = ${raw(occurrence)}."id" AND link."waited" AND NOT link."outranked") END)`;

export type ClosingKind = 'recovery' | 'pass';

/** The id of the run that closes an occurrence in one way at some time, as stored. */
export const selectClosing = (kind: ClosingKind, occurrence: string, asOf: Date): Sql =>
  sql`(SELECT closing."runId" FROM ${whole('Closing')} closing
    WHERE closing."occurrenceId" = ${raw(occurrence)}."id" AND closing."kind" = ${kind} AND closing."until" > ${asOf} ORDER BY closing."until" LIMIT 1)`;

export const selectRecovery = (occurrence: string, runDecisions: RunDecisions): Sql =>
  runDecisions.trustsClosings
    ? selectClosing('recovery', occurrence, runDecisions.asOf)
    : searchForRecovery(occurrence, runDecisions);

/**
 * Whether no rerun has recovered an occurrence. PostgreSQL takes a bare IS NULL to be rare, and would then check
 * the whole history before it returned a first row.
 */
export const lacksRecovery = (occurrence: string, runDecisions: RunDecisions): Sql =>
  sql`${raw(occurrence)}."recovered" = false AND CASE WHEN ${selectRecovery(occurrence, runDecisions)} IS NULL THEN true ELSE false END`;

/** The id of a pipeline's first run `p` that did some work and meets a condition. Each choice is one range of an index. */
export function selectFirstDoingSameWork(pipelineId: Sql, work: Sql, condition: Sql): Sql {
  const first = (ofWork: Sql) => sql`(SELECT p."id" FROM "JudgedRun" p
    WHERE p."pipelineId" = ${pipelineId} ${ofWork} AND ${condition} ORDER BY p."topStartedAt", p."id" LIMIT 1)`;
  return sql`(CASE WHEN ${work} <> ${ANY_WORK} THEN (SELECT either."id" FROM "JudgedRun" either
      WHERE either."id" IN (${first(sql`AND p."work" = ${work}`)}, ${first(sql`AND p."work" = ${ANY_WORK}`)})
      ORDER BY either."topStartedAt", either."id" LIMIT 1)
    ELSE ${first(empty)} END)`;
}

/**
 * Whether a run of an occurrence's pipeline and work passes it: a good run, under a good and later topmost parent, in
 * which its step succeeded. If a parent waited and failed, that parent's work must have been done around it too.
 * An overdue run only has to come and end, since whatever goes wrong in it is an incident of its own.
 */
export function isLaterPass(
  run: string,
  occurrence: string,
  runDecisions: RunDecisions,
  isLater = sql`${raw(run)}."topStartedAt" > ${raw(occurrence)}."runStartedAt"`,
): Sql {
  const [p, o] = [raw(run), raw(occurrence)];
  // Someone who cancels a run of their own opens no incident, so that run cannot take an overdue one's place.
  const isLateRun = sql`${o}."kind" || '' = 'overdue'
    AND (${p}."state" IN ('succeeded', 'failed') OR (${p}."state" = 'cancelled' AND NOT ${p}."manual"))`;
  return sql`${isLater} AND (${isLateRun} OR ${isGood(run, runDecisions)}
    AND EXISTS (SELECT 1 FROM "JudgedRun" top WHERE top."id" = ${p}."topRunId" AND ${isGood('top', runDecisions)})
    AND (${o}."step" = ${NO_STEP} OR EXISTS (
      SELECT 1 FROM "StepResult" s WHERE s."runId" = ${p}."id" AND s."step" = ${o}."step" AND s."outcome" IN ('succeeded', 'retried')))
    AND NOT EXISTS (SELECT 1 FROM "RunCause" up CROSS JOIN "JudgedRun" stopped
      WHERE up."occurrenceId" = ${o}."id" AND up."waited" AND NOT up."outranked" AND up."runId" <> ${o}."runId"
        AND stopped."id" = up."runId" AND ${isIn(sql`stopped."verdict" || ''`, STOPPED)}
        AND NOT EXISTS (SELECT 1 FROM "JudgedRun" again
          WHERE again."pipelineId" = stopped."pipelineId" AND again."topStartedAt" = ${p}."topStartedAt" AND again."topRunId" = ${p}."topRunId"
            AND (again."work" = stopped."work" OR ${ANY_WORK} IN (again."work", stopped."work")))))`;
}

/** When the first later run began that could pass an occurrence. Without it, each failure of a streak would read all the others. */
function selectEarliestPass(o: Sql, pipelineId: Sql, { acceptedIncidents }: RunDecisions): Sql {
  const next = (condition: Sql) => sql`(SELECT later."topStartedAt" FROM "JudgedRun" later
    WHERE later."pipelineId" = ${pipelineId} ${condition} AND later."topStartedAt" > ${o}."runStartedAt" ORDER BY later."topStartedAt" LIMIT 1)`;
  const verdicts = ['clean', 'retried', ...(acceptedIncidents.length ? ['swallowed'] : [])];
  const firsts = verdicts.map(
    (verdict) => sql`SELECT ${next(sql`AND later."verdict" = ${verdict}`)} AS "at"`,
  );
  return sql`CASE WHEN ${o}."kind" = 'overdue' THEN ${next(empty)}
    ELSE (SELECT MIN(found."at") FROM (${join(firsts, ' UNION ALL ')}) found) END`;
}

/** The id of the first run that passes an occurrence. */
export const selectLaterPass = (occurrence: string, incident: string, runDecisions: RunDecisions): Sql =>
  selectFirstDoingSameWork(
    sql`${raw(incident)}."pipelineId"`,
    sql`${raw(occurrence)}."work"`,
    isLaterPass(
      'p',
      occurrence,
      runDecisions,
      sql`p."topStartedAt" >= ${selectEarliestPass(raw(occurrence), sql`${raw(incident)}."pipelineId"`, runDecisions)}`,
    ),
  );

/** The id of the run that closes an occurrence in one way. A stuck run that has ended passes itself. */
export function searchForClosing(
  kind: ClosingKind,
  occurrence: string,
  incident: string,
  runDecisions: RunDecisions,
): Sql {
  const o = raw(occurrence);
  if (kind === 'recovery') {
    // Only a decision can recover what `judgeRecoveries` has found no rerun for.
    const search = searchForRecovery(occurrence, runDecisions);
    if (runDecisions.confirmedReruns || runDecisions.acceptedIncidents.length) return search;
    return sql`CASE WHEN ${o}."recovered" OR ${isOfOwnRun(o)} THEN ${search} END`;
  }
  // Only an acceptance can pass what `judgePasses` has found no pass for.
  const mayBePassed = runDecisions.acceptedIncidents.length
    ? empty
    : sql`AND (${o}."passStartedAt" IS NOT NULL OR ${o}."work" IS NULL)`;
  return sql`CASE WHEN ${isIn(sql`${o}."kind"`, PASSABLE_KINDS)} ${mayBePassed} THEN ${selectLaterPass(occurrence, incident, runDecisions)}
    WHEN ${o}."kind" = 'stuck' AND ${o}."recovered" THEN ${o}."runId" END`;
}
