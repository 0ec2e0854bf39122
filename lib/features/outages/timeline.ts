import { uniq } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { MINUTE } from '@/lib/base/days';
import { pluralise } from '@/lib/base/words';
import { loadRowsWith } from '@/lib/db/query';
import type { View } from '@/lib/view/view';
import type { Outage } from './list-outages';
import type { SpoiledAsset } from './spoiled-periods';

/** One thing that happened to one pipeline or asset. Its sentence has a gap for the names. */
interface Happening {
  at: Date;
  name: string;
  noun: string;
  say(names: string): string;
  /** The person who did it. */
  by?: string;
}

/** Like things that come this close together are told once. */
const TOGETHER = 15 * MINUTE;
const NAMED = 4;
const LIST = new Intl.ListFormat('en-GB');

function listNames(names: string[], noun: string): string {
  if (names.length > NAMED)
    return `${pluralise(names.length, noun)} (${names.slice(0, NAMED - 1).join(', ')} and others)`;
  return LIST.format(names);
}

function tell(happenings: Happening[]) {
  const inOrder = happenings.toSorted((a, b) => a.at.getTime() - b.at.getTime());
  const batches: [Happening, ...Happening[]][] = [];
  for (const alike of groupInto(inOrder, ({ say }) => say('')).values()) {
    let batch: (typeof batches)[number] | undefined;
    for (const one of alike) {
      if (batch && one.at.getTime() - batch[0].at.getTime() <= TOGETHER) batch.push(one);
      else batches.push((batch = [one]));
    }
  }
  return batches
    .map((batch) => {
      const [{ at, say, noun, by = null }] = batch;
      return { at, by, text: say(listNames(uniq(batch.map(({ name }) => name)), noun)) };
    })
    .sort((a, b) => a.at.getTime() - b.at.getTime());
}

const LAPSES: Record<string, string> = {
  overdue: 'did not run in time',
  stuck: 'ran far too long',
  cancelled: 'had a run cancelled',
};

const listFailures = ({ members }: Outage) =>
  members.flatMap(({ failedAt, closedAt, state, kind, pipeline: name }): Happening[] => {
    const about = { name, noun: 'pipeline' };
    const failure = {
      ...about,
      at: failedAt,
      say: (names: string) => `${names} ${LAPSES[kind] ?? 'failed'}.`,
    };
    if (!closedAt) return [failure];
    if (state === 'recovered')
      return [failure, { ...about, at: closedAt, say: (names) => `A rerun recovered ${names}.` }];
    return state === 'passed-later'
      ? [
          failure,
          {
            ...about,
            at: closedAt,
            say: (names) => `A later run of ${names} passed. That run did not recover the missing load.`,
          },
        ]
      : [failure];
  });

const listDataEvents = (spoiled: SpoiledAsset[]) =>
  spoiled.flatMap(({ name, state, follows, from, until }): Happening[] => {
    const about = { name, noun: 'asset' };
    const began = (names: string) =>
      follows ? `${names} began to show stale data.` : `A run loaded ${names} from stale input.`;
    return [
      ...(state === 'stale-input' ? [{ ...about, at: from, say: began }] : []),
      ...(until
        ? [{ ...about, at: until, say: (names: string) => `The outage stopped affecting ${names}.` }]
        : []),
    ];
  });

async function listDeeds(
  view: View,
  { id, members, incidentIds, firstAt, recoveredAt }: Outage,
): Promise<Happening[]> {
  const pipelines = new Map(members.map(({ incidentId, pipeline }) => [incidentId, pipeline]));
  const deed = (by: string, at: Date, name: string | undefined, say: Happening['say']): Happening => ({
    ...{ by, at, name: name ?? 'another pipeline', noun: 'pipeline' },
    say: (names) => `${by} ${say(names)}`,
  });
  const decisions = await loadRowsWith(view, 'IncidentDecision', 'incidentId', incidentIds);
  const notes = await loadRowsWith(view, 'IncidentNote', 'incidentId', incidentIds);
  const marks = await loadRowsWith(
    view,
    'MadeUpGap',
    'runId',
    members.flatMap(({ runId }) => runId || []),
  );
  const choices = await loadRowsWith(view, 'OutageChoice', 'outageId', [id]);
  // An incident outlives an outage, and so do the decisions on it.
  const isDuring = ({ at }: Happening) =>
    at >= firstAt && (!recoveredAt || at.getTime() <= recoveredAt.getTime() + TOGETHER);
  return [
    ...decisions.map(({ decidedBy, decidedAt, incidentId, state, assignee, reason }) =>
      deed(decidedBy, decidedAt, pipelines.get(incidentId), (names) => {
        const to = state === 'assigned' ? ` to ${assignee || 'nobody'}` : '';
        return `${state === 'open' ? 'reopened' : state} the failure in ${names}${to}${reason ? `: ${reason}` : '.'}`;
      }),
    ),
    ...notes.map(({ author, at, incidentId, text }) =>
      deed(author, at, pipelines.get(incidentId), (names) => `wrote on ${names}: ${text}`),
    ),
    ...marks.map(({ markedBy, at, runId }) =>
      deed(
        markedBy,
        at,
        members.find((one) => one.runId === runId)?.pipeline,
        (names) => `marked the load of ${names} as backfilled.`,
      ),
    ),
    ...choices.map(({ chosenBy, at, incidentId, included }) =>
      deed(chosenBy, at, pipelines.get(incidentId), (names) =>
        included ? `added ${names} to the outage.` : `removed incident ${incidentId} from the outage.`,
      ),
    ),
  ].filter(isDuring);
}

/** The steering of its recoveries, and of those of its incidents. */
async function listRecoveryEvents(view: View, outage: Outage): Promise<Happening[]> {
  const joined = await view.client.outage.findMany({ where: { mergedIntoId: outage.id } });
  const outageIds = [outage, ...joined].map(({ id }) => id);
  const recoveries = (
    await loadRowsWith(view, 'Recovery', 'subjectId', [...outageIds, ...outage.incidentIds])
  ).filter(({ kind, subjectId, startedAt }) =>
    kind === 'outage'
      ? outageIds.includes(subjectId)
      : outage.incidentIds.includes(subjectId) &&
        startedAt >= outage.firstAt &&
        startedAt <= (outage.recoveredAt ?? view.now),
  );
  const events = await loadRowsWith(
    view,
    'RecoveryEvent',
    'recoveryId',
    recoveries.map(({ id }) => id),
  );
  return events.map(({ at, by, text, pipeline }) => ({
    ...{ at, by, name: pipeline, noun: 'pipeline' },
    say: (names) => (pipeline ? `${by} ${text} ${names}.` : `${by} ${text}`),
  }));
}

/** What happened and who did what, earliest first. */
export async function buildOutageTimeline(view: View, outage: Outage, spoiled: SpoiledAsset[]) {
  const events = tell([
    ...listFailures(outage),
    ...listDataEvents(spoiled),
    ...(await listDeeds(view, outage)),
    ...(await listRecoveryEvents(view, outage)),
  ]);
  return outage.recoveredAt
    ? [...events, { at: outage.recoveredAt, by: null, text: 'The outage was over.' }].sort(
        (a, b) => a.at.getTime() - b.at.getTime(),
      )
    : events;
}
