import { setTimeout as sleep } from 'node:timers/promises';
import { range, sum, uniq } from 'es-toolkit';
import { NAVIGATION } from '@/components/frame/navigation';
import type { Db } from '@/lib/db';
import { buildDemoCompany } from '@/lib/features/demo/company';
import { createRandom } from '@/lib/features/demo/script/random';
import { formatCount } from '@/lib/base/words';
import { withFiles } from './estate';
import { getPage, inTurn, signIn } from './http';
import { runCommand } from './install';
import { type Figure, amount, atMost, percentile, tryPart } from './report';
import { sampleAfterWrites } from './sample';
import { type Server, addAccount, pickIds, residentMb } from './server';

const [WARM_UP, SAMPLES] = [3, 20];
const PEOPLE = 50;
const READING_MS = [2000, 8000] as const;

const listPages = (sections: typeof NAVIGATION) => [
  ...sections
    .flatMap((section) => section.tabs ?? [section])
    .map(({ href }) => href)
    .filter((href) => !href.startsWith('/settings/')),
  '/runs/ID',
  '/incidents/ID',
  '/pipelines/ID',
  '/data?q=gold',
  '/data/ID',
];
const PAGES = listPages(NAVIGATION);

/** Opens a page as one person. Each turn takes another run, incident, pipeline or asset that they can see. */
async function createVisitor(person: { url: string; cookie: string; db: Db }) {
  const ids: Record<string, string[]> = await pickIds(person.db);
  return (page: string, turn: number) =>
    getPage(
      person,
      page.replace(/(?<=^\/(\w+)\/)ID$/, (_, kind: string) => inTurn(ids[kind] ?? [], turn)),
    );
}

async function timeEach(server: Server, pages: string[], table: string): Promise<Figure[]> {
  const open = await createVisitor(server);
  const figures: Figure[] = [];
  for (const page of pages) {
    const measure = async () => {
      const times = await sampleAfterWrites(server, WARM_UP, SAMPLES, (turn) => open(page, turn));
      return [{ table, label: `\`${page}\``, ...atMost(percentile(times, 0.95), 150, 'ms') }];
    };
    figures.push(...(await tryPart(page, measure)));
  }
  return figures;
}

export const timePages = (server: Server) => timeEach(server, PAGES, 'Pages after a write, p95');

/** For a person who sees every second workspace. */
export async function timeLimitedPages(server: Server): Promise<Figure[]> {
  const all = uniq((await server.db.client.pipeline.findMany()).map(({ workspace }) => workspace));
  const workspaces = all
    .filter(Boolean)
    .sort()
    .filter((_, index) => index % 2 === 0);
  const cookie = await signIn(server.url, await addAccount(server.db, workspaces));
  return timeEach(
    { ...server, cookie, db: server.db.limitTo(workspaces) },
    listPages(NAVIGATION.filter(({ label }) => label !== 'Settings')),
    'Pages after a write for a limited person, p95',
  );
}

export async function timePagesDuringImport(server: Server): Promise<Figure[]> {
  const open = await createVisitor(server);
  for (const page of PAGES) await open(page, 0);
  // A seed of its own makes every row new, even in a database that was kept.
  const company = buildDemoCompany(
    new Date(),
    { days: 90, fill: { pipelines: 300, runs: 50_000 } },
    Date.now() % 1e9,
  );
  const workspace = { ...inTurn(company.workspaces.toReversed(), 0), name: `late-${company.seed}` };
  const times: number[] = [];
  await withFiles(server.install, company, workspace, async (args) => {
    let importing = true;
    async function browse() {
      for (let turn = 0; importing; turn++) times.push(await open(inTurn(PAGES, turn), turn));
    }
    await Promise.all([runCommand(server.install, ...args).finally(() => (importing = false)), browse()]);
  });
  return [
    {
      table: 'Under load',
      label: 'Pages during an import, p95',
      ...atMost(percentile(times, 0.95), 300, 'ms'),
    },
    { table: 'Under load', label: 'Pages opened during the import', value: formatCount(times.length) },
  ];
}

export async function timeCrowd(server: Server, seconds: number): Promise<Figure[]> {
  const open = await createVisitor(server);
  for (const page of PAGES) await open(page, 0);
  const endsAt = performance.now() + seconds * 1000;
  const times: number[] = [];
  let errors = 0;
  async function person(number: number) {
    const random = createRandom(1, 'person', number);
    await sleep(random.between(0, (READING_MS[0] + READING_MS[1]) / 2));
    for (let turn = number; performance.now() < endsAt; turn++) {
      await open(inTurn(PAGES, turn), 7 * number + turn).then(
        (ms) => times.push(ms),
        () => errors++,
      );
      await sleep(Math.max(0, Math.min(random.between(...READING_MS), endsAt - performance.now() + 1)));
    }
  }
  await Promise.all(range(PEOPLE).map(person));
  return [
    { label: `${PEOPLE} people for ${seconds} s, p95`, ...atMost(percentile(times, 0.95), 500, 'ms') },
    {
      label: 'Their errors',
      target: 'none',
      value: `${errors} in ${formatCount(times.length + errors)} pages`,
    },
    { label: 'Memory as they leave, all processes', value: amount(sum(await residentMb(server)), 'MB') },
  ].map((figure) => ({ table: 'Under load', ...figure }));
}
