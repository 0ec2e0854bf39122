import { uniq } from 'es-toolkit';
import { listSome, pluralise } from '@/lib/base/words';
import { reportOutage } from '@/lib/features/outages/get-outage';
import type { Outage } from '@/lib/features/outages/list-outages';
import type { Member } from '@/lib/features/outages/members';
import { summariseOutage } from '@/lib/features/outages/summarise';
import type { Occurrence } from '@/lib/features/runs/causes';
import { type View, getOwnership } from '@/lib/view/view';
import { formatLocalTime, makeRunbookFact } from './describe-incident';
import type { Alert, Severity } from './messages/alert';
import { makeFact } from './messages/compose';
import { getOutageTopic } from './notices';

const identify = ({ id, pipelineIds, incidentIds }: Outage) => ({
  ...{ topic: getOutageTopic(id), outageId: id, pipelineIds, incidentIds, list: [] },
  link: { text: 'Open the outage', path: `/outages/${id}` },
});

export const getOutageSeverity = (view: View, { pipelineIds }: Outage): Severity =>
  pipelineIds.some((id) => getOwnership(view, id).tier === 1) ? 'critical' : 'warning';

/** `news` is the failure that brought the outage to a channel. */
export async function buildOutageAlert(view: View, outage: Outage, news: Occurrence): Promise<Alert> {
  const { cause = news, owners, spoiled, progress, advice } = await summariseOutage(view, outage);
  return {
    ...identify(outage),
    type: news.kind,
    errorClass: cause.errorClass,
    severity: getOutageSeverity(view, outage),
    subject: outage.title,
    summary: `${outage.title}. ${progress}`.trim(),
    facts: [
      ...makeFact(
        'Out of date',
        listSome(spoiled.map(({ name }) => name).sort(), 15) ||
          'Failpath knows of no table or report that is out of date. It sees only those that are linked to a pipeline.',
      ),
      ...makeFact(`Error (${cause.errorClass})`, cause.summary),
      ...makeRunbookFact(cause),
      ...makeFact('Advice', outage.state === 'open' && advice),
      ...makeFact('Pipelines', listSome(outage.pipelines, 15)),
      ...makeFact('Owners', listSome(owners)),
      ...makeFact('Began', formatLocalTime(view, outage.firstAt)),
    ],
  };
}

/** An owner should not have to look for their own pipelines among the rest. */
export function addOwnPipelines(view: View, alert: Alert, { members }: Outage, recipient: string): Alert {
  const own = members.filter(
    ({ pipelineId }) => getOwnership(view, pipelineId).email?.toLowerCase() === recipient,
  );
  const names = uniq(own.map(({ pipeline }) => pipeline)).sort();
  return { ...alert, facts: [...makeFact('Your pipelines', listSome(names, 15)), ...alert.facts] };
}

/** It says "Recovered" only if every failure was made good, and each later repeat of one. */
export async function buildAllClear(view: View, outage: Outage, repeats: Member[]): Promise<Alert> {
  const { unlinked, doubt } = await reportOutage(view, outage.id);
  const { spoiled } = await summariseOutage(view, outage);
  const failures = [...outage.members, ...repeats];
  const missingLoads = failures.filter(({ state }) => state === 'passed-later').length;
  const unmended = failures.filter(({ state }) => !['recovered', 'backfilled'].includes(state)).length;
  const others = unmended - missingLoads;
  const sentences = [
    unmended ? 'The outage is over.' : 'The outage is over, and every failure has been recovered.',
    missingLoads &&
      `A later run passed ${pluralise(missingLoads, 'failure')}, so the data of the missed runs may still be missing.`,
    others &&
      `${pluralise(others, 'failure')} closed with no rerun, by a person's decision or as the run ended.`,
  ];
  return {
    ...identify(outage),
    type: 'recovery',
    groupKey: getOutageTopic(outage.id),
    severity: 'info',
    subject: `${missingLoads ? 'Passed later' : others ? 'Closed' : 'Recovered'}: ${outage.title}`,
    summary: sentences.filter(Boolean).join(' '),
    facts: [
      ...makeFact('Still out of date', listSome(spoiled.map(({ name }) => name).sort(), 15)),
      ...makeFact('Not followed downstream, since no table is linked', listSome(unlinked)),
      ...makeFact('Data', doubt),
      ...makeFact('Began', formatLocalTime(view, outage.firstAt)),
      ...makeFact('Ended', outage.recoveredAt && formatLocalTime(view, outage.recoveredAt)),
    ],
  };
}

/** The last word on what was told as an outage, and then turned out to be none. */
export const buildDissolvedAlert = (id: number, pipelineIds: string[]): Alert => ({
  ...{ type: 'recovery', severity: 'info', facts: [], list: [], pipelineIds },
  ...{ topic: getOutageTopic(id), groupKey: getOutageTopic(id), outageId: id },
  subject: `Closed: outage ${id} was not one outage`,
  summary: 'Later data showed that these failures were not one outage. Triage lists any that is still open.',
  link: { text: 'Open triage', path: '/' },
});
