import { uniq } from 'es-toolkit';
import { indexBy } from '@/lib/base/collections';
import { type Incident, loadIncidentsById } from '@/lib/features/incidents/list';
import type { Outage } from '@/lib/features/outages/list-outages';
import { loadOutageMembers } from '@/lib/features/outages/members';
import { loadDecisions } from '@/lib/store/loaders/decisions';
import { hasUnjudged } from '@/lib/store/queues/set-aside';
import type { View } from '@/lib/view/view';
import { buildFailureAlert } from './describe-incident';
import { buildOutageAlert } from './describe-outage';
import type { Alert } from './messages/alert';
import { findOutage, loadCurrentIncidentIds, readTopicId } from './notices';
import { findLastWord, isOver } from './recoveries';

/** A problem that a channel was told of. */
export interface Told {
  channelId: number;
  topic: string;
  /** The members that an outage had then. */
  incidentIds?: number[];
}

export interface Standing {
  /** `unsure` is for one that looks over while facts wait to be judged. */
  state: 'open' | 'acknowledged' | 'unsure' | 'over';
  incidentIds: number[];
  /** Its alert as of now. A stale source and late data are described by their own checks. */
  describe(): Promise<Alert | undefined>;
}

const isInHand = ({ state, acknowledgedBy }: Incident) => state === 'snoozed' || !!acknowledgedBy;

/** That someone acknowledged one member long ago does not show that anyone has seen the outage. */
async function wasSeen(view: View, { incidentIds, firstAt }: Outage) {
  const decisions = incidentIds.flatMap(await loadDecisions(view, incidentIds));
  return decisions.some(
    ({ state, decidedAt }) => (state as string) === 'acknowledged' && decidedAt >= firstAt,
  );
}

function judgeIncidents(view: View, topic: string, incidents: Incident[]): Standing {
  const open = incidents.filter((incident) => !isOver(incident));
  const [first] = open;
  const incidentIds = incidents.map(({ id }) => id);
  return {
    state: !first ? 'over' : open.every(isInHand) ? 'acknowledged' : 'open',
    incidentIds,
    describe: async () =>
      first && { ...(await buildFailureAlert(view, first, first.latest)), topic, incidentIds },
  };
}

async function loadIncidentLookup(view: View, ids: number[]) {
  const current = await loadCurrentIncidentIds(view, ids);
  const byId = indexBy(await loadIncidentsById(view, uniq(ids.map(current))), ({ id }) => id);
  return (some: number[]) => some.flatMap((id) => byId.get(current(id)) ?? []);
}

/** What turned out to be no outage still stands for its incidents, of which nobody has been told otherwise. */
async function listFormerMembers(view: View, id: number, { incidentIds = [] }: Told) {
  const stored = await view.client.outage.findUnique({ where: { id } });
  const members = stored ? await loadOutageMembers(view, stored) : [];
  return uniq([...incidentIds, ...members.map(({ incidentId }) => incidentId)]);
}

async function judgeOutage(view: View, id: number, told: Told): Promise<Standing> {
  const outage = await findOutage(view, id);
  const ids = outage?.incidentIds ?? (await listFormerMembers(view, id, told));
  const incidents = (await loadIncidentLookup(view, ids))(ids);
  const members = judgeIncidents(view, told.topic, incidents);
  if (!outage && members.state !== 'over') return members;
  if (await findLastWord(view, id, outage)) return { ...members, state: 'over' };
  const [worst] = incidents;
  return {
    ...members,
    state:
      members.state === 'acknowledged' || (outage && (await wasSeen(view, outage))) ? 'acknowledged' : 'open',
    describe: async () =>
      outage && worst
        ? { ...(await buildOutageAlert(view, outage, worst.latest)), topic: told.topic }
        : undefined,
  };
}

/** How each problem stands now, whatever it has been merged into. */
export async function addStandings<T extends Told>(view: View, all: T[]) {
  const wasJudged = !(await hasUnjudged(view));
  const getIncidents = await loadIncidentLookup(
    view,
    all.flatMap(({ topic }) => readTopicId(topic, 'incident') ?? []),
  );
  async function judge(told: Told): Promise<Standing> {
    const { channelId, topic } = told;
    const [incidentId, outageId] = [readTopicId(topic, 'incident'), readTopicId(topic, 'outage')];
    if (!incidentId && !outageId) {
      const notice = await view.client.alertNotice.findFirst({ where: { channelId, topic } });
      return { ...judgeIncidents(view, topic, []), state: notice ? 'open' : 'over' };
    }
    const standing = outageId
      ? await judgeOutage(view, outageId, told)
      : judgeIncidents(view, topic, getIncidents(incidentId ? [incidentId] : []));
    // Judging can leave an outage, or an incident whose failures are being moved, looking over for a while.
    const mayChange = standing.state === 'over' && (outageId || !standing.incidentIds.length);
    return mayChange && (!wasJudged || (await hasUnjudged(view)))
      ? { ...standing, state: 'unsure' }
      : standing;
  }
  const judged = [];
  for (const told of all) judged.push({ ...told, standing: await judge(told) });
  return judged;
}
