import { countFailingDeliveries } from '@/lib/features/alerts/delivery-log';
import { sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { countOpenIncidents } from '@/lib/features/incidents/standings';
import { getFreshness } from '@/lib/features/freshness/freshness';
import { COUNTED, countRunsByDay } from '@/lib/features/runs/rates';
import type { View } from '@/lib/view/view';

type Sample = [value: number, labels?: Record<string, string>];

const escaped = (text: string) => text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');

function gauge(name: string, help: string, samples: Sample[]): string {
  const lines = samples.map(([value, labels = {}]) => {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}="${escaped(text)}"`);
    return `failpath_${name}${pairs.length ? `{${pairs.join()}}` : ''} ${value}\n`;
  });
  return `# HELP failpath_${name} ${help}\n# TYPE failpath_${name} gauge\n${lines.join('')}`;
}

/** In Prometheus's text format. All come from the database, so every web process gives the same. */
export async function renderMetrics(view: View): Promise<string> {
  const { client, now, today } = view;
  const fresh = await getFreshness(view);
  const open = await countOpenIncidents(view, 'kind');
  const [counts] = await countRunsByDay(view, { from: today, to: today, pipelineIds: null });
  const [backlog] = await query<{ count: number }>(view, sql`SELECT COUNT(*) AS "count" FROM "Pending"`);
  const waiting = await client.job.findFirst({
    where: { runAt: { lte: now }, OR: [{ leasedUntil: null }, { leasedUntil: { lte: now } }] },
    orderBy: { runAt: 'asc' },
  });
  const kinds = new Set<string>(['failed', 'swallowed', 'logged', ...open.keys()]);

  return [
    gauge(
      'data_fresh',
      'Whether the data is new enough to be believed. While it is 0, the other figures may be too low.',
      [[Number(fresh.state === 'fresh')]],
    ),
    gauge(
      'newest_run_timestamp_seconds',
      "When each workspace's newest run ended or started.",
      fresh.workspaces.flatMap(({ workspace, newestAt }): Sample[] =>
        newestAt ? [[newestAt.getTime() / 1000, { workspace }]] : [],
      ),
    ),
    gauge(
      'source_current',
      'Whether each source is up to date.',
      fresh.sources.map(({ name, state }) => [Number(state === 'current'), { source: name }]),
    ),
    gauge(
      'open_incidents',
      'Open incidents.',
      [...kinds].map((kind) => [open.get(kind) ?? 0, { kind }]),
    ),
    gauge(
      'runs_today',
      "Runs that started today, in the team's zone.",
      COUNTED.map((verdict) => [counts?.[verdict] ?? 0, { verdict }]),
    ),
    gauge('judging_backlog', 'Runs, incidents and totals waiting to be judged.', [[backlog?.count ?? 0]]),
    gauge('job_delay_seconds', 'How long the oldest due job has waited for a worker.', [
      [waiting ? (now.getTime() - waiting.runAt.getTime()) / 1000 : 0],
    ]),
    gauge('failing_jobs', 'Jobs that failed and are waiting to be tried again.', [
      [await client.job.count({ where: { attempts: { gt: 0 }, leaseId: null } })],
    ]),
    gauge('failing_deliveries', 'Alerts that could not be delivered.', [
      [await countFailingDeliveries(view.limit?.whole ?? view)],
    ]),
  ].join('');
}
