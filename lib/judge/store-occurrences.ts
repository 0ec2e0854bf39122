import { uniqBy } from 'es-toolkit';
import { toDay } from '@/lib/base/days';
import type { Tx } from '@/lib/db';
import { deleteWith, loadRowsWith } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import type { FamilyMember } from '@/lib/rules/diagnosis/diagnose';
import { type OccurrenceKind, PASSABLE_KINDS, STOPPED } from '@/lib/rules/diagnosis/states';
import { type Cause, getOccurrenceId } from '@/lib/rules/diagnosis/types';
import { isUnreported } from '@/lib/rules/diagnosis/unreported';
import { summariseError } from '@/lib/rules/errors/unwrap';
import { getThingKey } from '@/lib/rules/outages/shared-thing';
import { hashOf } from '@/lib/base/hash';
import { followGapMarks } from './follow-gap-marks';
import { findOrCreateIncidents } from './incident-rows';
import { findKnownFailures } from './known-failures';
import { findMoves } from './moves';
import type { PlacedRun } from './load-families';
import type { Origin } from '@/lib/store/queues/pending';
import { updateIncidents } from './update-incidents';

const MAX_NAMED_ITEMS = 1000;

function summaryOf({ message, serviceCode }: Cause): string {
  const text =
    summariseError(message) ||
    (serviceCode ? `Error ${serviceCode}, with no message` : 'No error message was recorded');
  return text.length > 400 ? `${text.slice(0, 400).toWellFormed()}…` : text;
}

/** Ties each occurrence to its own run and its parents. The further up a run is, the longer its path to the cause. */
function linksOf(members: FamilyMember<PlacedRun>[]) {
  const links = members.flatMap(({ diagnosis: { id, verdict, causes } }) =>
    causes.map(({ cause, waited, path }) => ({
      runId: id,
      occurrenceId: getOccurrenceId(cause),
      waited,
      path,
      verdict,
    })),
  );
  const stoppedAt = new Map<string, number>();
  for (const { occurrenceId: id, waited, path, verdict } of links)
    if (waited && STOPPED.includes(verdict)) stoppedAt.set(id, Math.max(stoppedAt.get(id) ?? 0, path.length));
  return links.map(({ verdict, ...link }) => ({
    ...link,
    outranked: link.path.length < (stoppedAt.get(link.occurrenceId) ?? 0),
  }));
}

/** Gives whether a link leads from one workspace into another. */
function createCrossingTest(
  members: FamilyMember<PlacedRun>[],
  occurrences: { id: string; runId: string }[],
) {
  const workspaceOfRun = new Map(members.map(({ facts }) => [facts.id, facts.home?.workspace]));
  const workspaceOfCause = new Map(occurrences.map(({ id, runId }) => [id, workspaceOfRun.get(runId)]));
  return (link: { runId: string; occurrenceId: string }) =>
    workspaceOfRun.get(link.runId) !== workspaceOfCause.get(link.occurrenceId);
}

/** Replaces the occurrences of some runs, keeping incidents and decisions with the failures that they were about. */
export async function storeOccurrences(
  tx: Tx,
  members: FamilyMember<PlacedRun>[],
  work: Map<string, string>,
  zone: string,
  origin: Origin,
  runIds = members.map(({ facts }) => facts.id),
): Promise<void> {
  const counted = members.filter(({ partOfStep }) => !partOfStep);
  const found = counted.flatMap(
    ({ facts: { id, pipelineId }, diagnosis: { causes, verdict, startedAt } }) => {
      const kind: OccurrenceKind = verdict === 'swallowed' || verdict === 'logged' ? verdict : 'failed';
      const own = uniqBy(
        causes.map(({ cause }) => cause).filter((cause) => cause.runId === id),
        getOccurrenceId,
      );
      return own.map((cause) => ({
        cause,
        kind,
        startedAt,
        incident: {
          key: hashOf(pipelineId, cause.step, cause.signature),
          pipelineId,
          step: cause.step,
          signature: cause.signature,
        },
      }));
    },
  );
  const incidentIds = await findOrCreateIncidents(
    tx,
    found.map(({ incident }) => incident),
  );
  const after = found.map(({ cause, kind, startedAt, incident }) => ({
    ...cause,
    id: getOccurrenceId(cause),
    incidentId: incidentIds.get(incident.key) ?? 0,
    kind,
    runStartedAt: startedAt,
    day: toDay(startedAt, zone),
    summary: summaryOf(cause),
    thing: getThingKey({ ...cause, kind }),
    recovered: false,
    work: PASSABLE_KINDS.includes(kind) ? (work.get(cause.runId) ?? null) : null,
    passStartedAt: null,
    items: cause.items.slice(0, MAX_NAMED_ITEMS),
  }));
  const stored = (await loadRowsWith(tx, 'Occurrence', 'runId', runIds)).filter(
    ({ kind }) => !isUnreported(kind),
  );
  const { keptIds, keptLinks } = await findKnownFailures(
    tx,
    members.map(({ facts }) => facts),
    stored,
    new Set(after.map(({ id }) => id)),
  );
  const before = stored.filter(({ id }) => !keptIds.has(id));

  await deleteWith(
    tx,
    'Occurrence',
    'id',
    before.map(({ id }) => id),
  );
  await deleteWith(tx, 'RunCause', 'runId', runIds);
  await upsert(tx, 'Occurrence', after, { key: ['id'] });
  const crosses = createCrossingTest(members, [...stored, ...after]);
  const links = [...keptLinks, ...linksOf(counted)].map((link) => ({ ...link, crosses: crosses(link) }));
  await upsert(tx, 'RunCause', links, { key: ['runId', 'occurrenceId'] });

  await followGapMarks(tx, before, after);
  // A job's own incident turns into that of the step which is found to have started it.
  const moves = before.length ? findMoves(before, after, linksOf(members)) : [];
  await updateIncidents(tx, { before, after, moves }, origin);
}
