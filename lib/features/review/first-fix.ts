import { groupInto } from '@/lib/base/collections';
import { pluralise } from '@/lib/base/words';
import { describeCause } from '@/lib/features/assets/explain';
import type { PeriodIncident } from '@/lib/features/incidents/incidents-in-period';
import { loadIncidents } from '@/lib/features/incidents/list';
import type { Heading } from '@/lib/features/outages/headings';
import { compareImportance } from '@/lib/rules/assets/ownership';
import type { Scope } from '@/lib/view/scope';
import { type View, getOwnership } from '@/lib/view/view';
import type { DataImpact } from './impact';
import type { Sentence } from './summary';

/** An open outage, else the open incident that matters most, else the closed one that kept coming back. */
export async function chooseFirstFix(
  view: View,
  { pipelineIds }: Scope,
  incidents: PeriodIncident[],
  outages: Heading[],
  { affected }: DataImpact,
): Promise<Sentence | null> {
  const [outage] = outages
    .filter(({ needsFix }) => needsFix)
    .sort((a, b) => b.pipelineIds.length - a.pipelineIds.length);
  if (outage)
    return {
      text: `First, fix the outage that is still open (${outage.title}).`,
      path: `/outages/${outage.id}`,
    };

  const days = new Map(incidents.map(({ first, days }) => [first.incidentId, days]));
  const spoiled = groupInto(
    affected.flatMap(({ incidentIds, isReport }) => incidentIds.map((id) => ({ id, isReport }))),
    ({ id }) => id,
  );
  const [worst] = (await loadIncidents(view, { state: 'open' }))
    .filter(({ state }) => state === 'open' || state === 'snoozed')
    .filter(
      ({ id, pipelineId }) =>
        days.has(id) || (spoiled.has(id) && pipelineIds?.includes(pipelineId) !== false),
    )
    .map((incident) => ({
      incident,
      ownership: getOwnership(view, incident.pipelineId),
      reports: spoiled.get(incident.id)?.filter(({ isReport }) => isReport).length ?? 0,
      assets: spoiled.get(incident.id)?.length ?? 0,
      days: days.get(incident.id) ?? 0,
    }))
    .sort(
      (a, b) =>
        compareImportance(a.ownership, b.ownership) ||
        b.reports - a.reports ||
        b.assets - a.assets ||
        b.days - a.days,
    );
  if (worst) {
    const { incident, ownership, assets } = worst;
    const what = `${describeCause(incident.latest)}${worst.days > 1 ? ` on ${worst.days} days` : ''}`;
    const harm =
      assets > 0 ? `, which affected ${pluralise(assets, 'table or report', 'tables and reports')}` : '';
    return {
      text: `Fix ${incident.pipeline}${ownership.tier ? ` (tier ${ownership.tier})` : ''} first: ${what}${harm}, and the incident is still open.`,
      path: `/incidents/${incident.id}`,
    };
  }

  const [repeated] = incidents;
  if (!repeated || repeated.days < 2) return null;
  return {
    text: `Look at ${repeated.first.pipeline} first: its incident is closed, but ${describeCause(repeated.first)} on ${repeated.days} days.`,
    path: `/incidents/${repeated.first.incidentId}`,
  };
}
