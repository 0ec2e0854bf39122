import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chunk } from 'es-toolkit';
import { COMMAND_LINE } from '@/lib/auth/rights';
import { formatCount } from '@/lib/base/words';
import { decideIncidents } from '@/lib/features/incidents/decide';
import { LOOP_RUN, LOOP_SHAPES, type LoopShape, writeIncidents, writeLoop } from './bad-nights';
import { getApi, getPage, timedGet } from './http';
import { type Install, runCommand, withScratchInstall } from './install';
import { type Figure, amount, atLeast, atMost, percentile, progress, tryPart } from './report';
import { sampleAfterWrites } from './sample';
import { type Server, addToken, residentMb, withServer } from './server';

const WORKSPACE = 'adf-bad-night';
const [WARM_UP, SAMPLES] = [2, 5];
const TARGET_MS = 300;
const PUSH_PAUSE_MS = 250;

type Row = Omit<Figure, 'table'>;

const getFolder = ({ dataDir }: Install) => join(dataDir, 'files');

const importFolder = (install: Install) =>
  runCommand(install, 'import', getFolder(install), '--workspace', WORKSPACE, '--strict');

/** PostgreSQL's own work shows only in the time that passes. */
const getCost = ({ databaseUrl }: Install, timing: { seconds: number; cpuSeconds: number }) =>
  databaseUrl ? timing.seconds : timing.cpuSeconds;

async function timeRead(server: Server, label: string, read: () => Promise<number>): Promise<Row> {
  const times = await sampleAfterWrites(server, WARM_UP, SAMPLES, read);
  return { label, ...atMost(percentile(times, 0.5), TARGET_MS, 'ms') };
}

/** Pushes one failure after another for as long as some work lasts. */
async function pushDuring<T>(server: Server, work: Promise<T>) {
  const token = await addToken(server.db, 'ingest', WORKSPACE);
  const pushes: { ms: number; ok: boolean }[] = [];
  let working = true;
  async function pushAll() {
    do {
      const startedAt = performance.now();
      const response = await fetch(`${server.url}/api/v1/ingest`, {
        method: 'POST',
        headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
        body: JSON.stringify({ runId: randomUUID(), pipeline: 'other', step: 'Copy', message: 'No file.' }),
      });
      await response.text();
      pushes.push({ ms: performance.now() - startedAt, ok: response.ok });
      await sleep(PUSH_PAUSE_MS);
    } while (working);
  }
  const [result] = await Promise.all([work.finally(() => (working = false)), pushAll()]);
  return { result, pushes };
}

async function timeLargeLoop(server: Server, name: string) {
  // A route is loaded by its first request, which is no part of the wait.
  await pushDuring(server, Promise.resolve());
  const { result, pushes } = await pushDuring(server, importFolder(server.install));
  const cost = getCost(server.install, result);
  const { verdict = 'none' } =
    (await server.db.client.judgedRun.findUnique({ where: { id: LOOP_RUN } })) ?? {};
  const refused = pushes.filter(({ ok }) => !ok).length;
  const [page, api] = [`/runs/${LOOP_RUN}`, `runs/${LOOP_RUN}`];
  const sizes = [await timedGet(server.url + page, { cookie: server.cookie }), await getApi(server, api)];
  const rows: Row[] = [
    { label: `${name}: import`, ...atMost(cost, 10, 's') },
    {
      label: `${name}: verdict`,
      target: 'failed',
      value: verdict + (verdict === 'failed' ? '' : ' (missed)'),
    },
    {
      label: `${name}: pushes refused meanwhile`,
      target: 'none',
      value: `${refused} of ${pushes.length}${refused ? ' (missed)' : ''}`,
    },
    { label: `${name}: the slowest push`, value: amount(Math.max(...pushes.map(({ ms }) => ms)), 'ms') },
    await timeRead(server, `${name}: its page`, () => getPage(server, page)),
    await timeRead(server, `${name}: its API answer`, async () => (await getApi(server, api)).ms),
    {
      label: `${name}: size of the page; of the API answer`,
      value: `${sizes.map(({ text }) => amount(Buffer.byteLength(text) / 1000)).join('; ')} kB`,
    },
  ];
  return { cost, rows };
}

async function timeLoops(parent: Install, shape: LoopShape, items: number): Promise<Row[]> {
  const getName = (count: number) => `\`${shape}\`, ${formatCount(count)} items`;
  const small = await withScratchInstall(parent, async (install) => {
    writeLoop(getFolder(install), shape, items);
    return getCost(install, await importFolder(install));
  });
  const large = await withScratchInstall(parent, (install) => {
    writeLoop(getFolder(install), shape, 10 * items);
    // A worker would take some of the judging out of the command's time.
    return withServer(install, (server) => timeLargeLoop(server, getName(10 * items)), '--no-worker');
  });
  return [
    { label: `${getName(items)}: import`, value: amount(small, 's') },
    { label: `\`${shape}\`: the cost of ten times the items`, ...atMost(large.cost / small, 12, 'times') },
    ...large.rows,
  ];
}

async function timeTriage(server: Server, name: string, incidents: number): Promise<Row[]> {
  const found = await server.db.client.incident.count({ where: { occurrences: { gt: 0 } } });
  if (found !== incidents) throw new Error(`There are ${found} incidents, not ${incidents}.`);
  const triage = await timeRead(server, `${name}: triage`, () => getPage(server, '/'));
  const [, web = NaN] = await residentMb(server);
  return [triage, { label: `${name}: the web server's memory afterwards`, value: amount(web, 'MB') }];
}

async function timeAccepted(server: Server, count: number): Promise<Row[]> {
  const all = await server.db.client.incident.findMany({
    take: count,
    select: { id: true },
    orderBy: { id: 'desc' },
  });
  const choice = { state: 'accepted', reason: 'Expected.', days: 30, assignee: '' } as const;
  for (const incidents of chunk(all, 500))
    await decideIncidents(server.db, COMMAND_LINE, { ...choice, incidents }, new Date());
  const name = `${formatCount(count)} of them accepted`;
  return [
    await timeRead(server, `${name}: triage`, () => getPage(server, '/')),
    await timeRead(
      server,
      `${name}: \`/api/v1/incidents\``,
      async () => (await getApi(server, 'incidents')).ms,
    ),
    await timeRead(server, `${name}: \`/api/metrics\``, async () => (await getApi(server, '../metrics')).ms),
  ];
}

const timeRunbooks = (parent: Install, incidents: number, runbooks: number, accepted: number) =>
  withScratchInstall(parent, async (install) => {
    writeIncidents(getFolder(install), incidents, runbooks);
    await importFolder(install);
    const name = `${formatCount(incidents)} incidents and ${formatCount(runbooks)} runbooks`;
    return withServer(install, async (server) => [
      ...(await timeTriage(server, name, incidents)),
      ...(await timeAccepted(server, accepted)),
    ]);
  });

const timeManyIncidents = (parent: Install, incidents: number) =>
  withScratchInstall(parent, async (install): Promise<Row[]> => {
    writeIncidents(getFolder(install), incidents, 0);
    const rate = incidents / (await importFolder(install)).seconds;
    const name = `${formatCount(incidents)} incidents`;
    return [
      {
        label: `${name}: activity runs imported a second`,
        ...(parent.importRate
          ? atLeast(rate, parent.importRate / 3)
          : { value: amount(rate), target: 'a third of the usual rate' }),
      },
      ...(await withServer(install, (server) => timeTriage(server, name, incidents))),
    ];
  });

/** Each shape gets a database of its own. `share` is 1 at full size. */
export async function timeShapes(install: Install, share: number): Promise<Figure[]> {
  const scale = (count: number) => Math.ceil(count * share);
  const shapes: [string, () => Promise<Row[]>][] = [
    ...LOOP_SHAPES.map((shape): (typeof shapes)[number] => [
      shape,
      () => timeLoops(install, shape, scale(2000)),
    ]),
    ['runbooks', () => timeRunbooks(install, scale(5000), scale(2000), scale(1200))],
    ['incidents', () => timeManyIncidents(install, scale(50_000))],
  ];
  const figures: Figure[] = [];
  for (const [name, measure] of shapes) {
    progress(`${install.title}: ${name}`);
    const measureAll = async () => (await measure()).map((row) => ({ table: 'The worst night', ...row }));
    figures.push(...(await tryPart(name, measureAll)));
  }
  return figures;
}
