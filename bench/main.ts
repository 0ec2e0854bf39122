// Usage: npm run bench -- --help. The method is in docs/performance.md.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { InvalidArgumentError, program } from 'commander';
import { timeApi } from './api';
import { timeBrowser } from './browser';
import { getShare, importEstate, sizeNamed } from './estate';
import { getPage } from './http';
import { type Install, openInstall } from './install';
import { timeJudging } from './judging';
import { timeCrowd, timeLimitedPages, timePages, timePagesDuringImport } from './pages';
import { type Figure, progress, tables, tryPart } from './report';
import { type Server, timeStart, weighAfterRest, withServer } from './server';
import { timeShapes } from './shapes';
import { timeWorkers } from './workers';

// The last of these adds data.
const LOADS: Record<string, (server: Server, seconds: number) => Promise<Figure[]>> = {
  api: timeApi,
  pages: timePages,
  limited: timeLimitedPages,
  browser: timeBrowser,
  crowd: timeCrowd,
  busy: timePagesDuringImport,
};
const ON_THE_ESTATE = ['start', 'memory', ...Object.keys(LOADS)];
const ALL_PARTS = ['import', 'judging', 'shapes', 'workers', ...ON_THE_ESTATE];

const someOf = (choices: string[]) => (text: string) => {
  const chosen = text.split(',').filter(Boolean);
  if (chosen.every((one) => choices.includes(one))) return chosen;
  throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
};

const { TEST_DATABASE_URL } = process.env;
const options = program
  .name('npm run bench --')
  .option('--size <size>', 'usual, large or a number of runs', 'usual')
  .option(
    '--database <list>',
    'sqlite, postgres or both (the default, given a server)',
    someOf(['sqlite', 'postgres']),
  )
  .option('--postgres <url>', 'a server on which databases may be created (default: TEST_DATABASE_URL)')
  .option('--parts <list>', `what to measure: ${ALL_PARTS.join(', ')}`, someOf(ALL_PARTS), ALL_PARTS)
  .option('--seconds <number>', 'how long the crowd stays', Number, 30)
  .option('--keep <folder>', 'keep the databases, and skip the import when they are already there')
  .parse()
  .opts<{
    size: string;
    database?: string[];
    postgres?: string;
    parts: string[];
    seconds: number;
    keep?: string;
  }>();

const postgres = options.postgres ?? TEST_DATABASE_URL;
const databases = options.database ?? (postgres ? ['sqlite', 'postgres'] : ['sqlite']);
const size = sizeNamed(options.size) ?? program.error('--size must be usual, large or at least 5000.');
if (databases.includes('postgres') && !postgres) program.error('Name a PostgreSQL server with --postgres.');

const wants = (...parts: string[]) => parts.some((part) => options.parts.includes(part));

async function measure(install: Install, share: number) {
  async function runPart(name: string, part: () => Promise<Figure[]>) {
    if (!wants(name)) return;
    progress(`${install.title}: ${name}`);
    install.figures.push(...(await tryPart(name, part)));
  }
  const judge = () => runPart('judging', () => timeJudging(install));

  await runPart('start', () => timeStart(install));
  if (!wants('memory', ...Object.keys(LOADS))) await judge();
  else
    await withServer(install, async (server) => {
      await getPage(server, '/');
      // Judging has databases of its own, so it uses the time in which the server rests.
      await Promise.all([runPart('memory', () => weighAfterRest(server, 'Memory at rest')), judge()]);
      for (const [name, load] of Object.entries(LOADS))
        await runPart(name, () => load(server, options.seconds));
      if (wants(...Object.keys(LOADS)))
        await runPart('memory', () => weighAfterRest(server, 'Memory after load'));
    });
  await runPart('shapes', () => timeShapes(install, share));
  if (install.databaseUrl) await runPart('workers', () => timeWorkers(install, share));
}

const folder = options.keep ? resolve(options.keep) : mkdtempSync(join(tmpdir(), 'failpath-bench-'));
const installs: Install[] = [];
const machine = `${cpus().length} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 2 ** 30)} GB`;
const printFigures = () =>
  console.log(`Size ${options.size}, on ${machine}, Node ${process.versions.node}.\n\n${tables(installs)}`);
// Whoever runs out of time still gets the parts that have finished.
process.once('SIGINT', () => {
  printFigures();
  process.exit(130);
});
try {
  for (const name of databases)
    installs.push(
      await openInstall(join(folder, `${name}-${options.size}`), name === 'postgres' ? postgres : undefined),
    );
  if (wants('import', ...ON_THE_ESTATE)) await importEstate(installs, size);
  for (const install of installs) await measure(install, getShare(size));
} finally {
  printFigures();
  if (!options.keep) {
    for (const install of installs) await install.drop();
    rmSync(folder, { recursive: true });
  }
}
