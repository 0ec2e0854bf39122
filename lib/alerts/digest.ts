import { DAY, formatDay } from '@/lib/days';
import { loadOpenIncidents } from '@/lib/incidents/list';
import { byImportance } from '@/lib/owners/ownership';
import { freshness } from '@/lib/reports/freshness';
import { runRates } from '@/lib/reports/rates';
import type { View } from '@/lib/view';
import { count, plural } from '@/lib/words';
import type { Alert } from './alert';
import { fact } from './compose';
import { headline, localTime } from './describe-incident';
import { placeOf } from './read-outbox';
import { type Route, coversPlace } from './route';

export const pipelinesOnRoute = (view: View, route: Route) =>
  [...view.pipelines.keys()].filter((id) => coversPlace(route, placeOf(view, id)));

/** Why the figures may be short, or null when the data is current. */
export async function dataWarning(view: View): Promise<string | null> {
  const { state, warnings } = await freshness(view);
  if (state === 'fresh') return null;
  if (state === 'empty') return 'No run has been seen yet.';
  return state === 'judging' ? 'New data was still being judged.' : warnings.join(' ');
}

/** What is open this morning among a channel's pipelines. */
export async function digestAlert(view: View, route: Route): Promise<Alert> {
  const pipelineIds = pipelinesOnRoute(view, route);
  const open = (await loadOpenIncidents(view))
    .filter(({ pipelineId }) => pipelineIds.includes(pipelineId))
    .map((incident) => ({ ...incident, place: placeOf(view, incident.pipelineId) }))
    .sort((a, b) => byImportance(a.place, b.place));
  const isNew = ({ firstAt }: { firstAt: Date }) => view.now.getTime() - firstAt.getTime() < DAY;
  const { runs } = await runRates(view, { from: view.today - 1, to: view.today, pipelineIds });
  const warning = await dataWarning(view);
  const doubt = warning
    ? 'the data is not current'
    : runs.unchecked
      ? 'some runs are unchecked'
      : !runs.finished && 'no run has finished';
  const standing = open.length
    ? `${plural(open.length, 'open incident')}, ${count(open.filter(({ kind }) => kind === 'swallowed').length)} swallowed, ${count(open.filter(isNew).length)} new`
    : doubt
      ? 'No known open incident'
      : 'No open incident';
  const verdict = doubt ? `${standing}, but ${doubt}` : standing;
  return {
    type: 'digest',
    topic: 'digest',
    stormKey: `digest/${view.today}`,
    stormTitle: '',
    severity: open.length || doubt ? 'warning' : 'info',
    subject: `${verdict} · Failpath digest, ${formatDay(view.today)}`,
    summary: `${verdict}.`,
    facts: [
      ...fact('Data', warning),
      ...fact(
        'Runs since yesterday began',
        `${count(runs.finished)} finished: ${count(runs.failed)} failed, ${count(runs.swallowed - runs.accepted)} swallowed, ${count(runs.unchecked)} unchecked`,
      ),
      ...fact('As of', localTime(view, view.now)),
    ],
    list: open.map((incident) => ({
      text: `${headline(incident.latest)} (${isNew(incident) ? 'new, ' : ''}${incident.kind})`,
      path: `/incidents/${incident.id}`,
    })),
    link: { text: 'Open triage', path: '/' },
  };
}
