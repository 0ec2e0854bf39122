import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Location } from '@/lib/db/connect';
import { withPostgres } from '@/lib/db/drivers';
import { migrate } from '@/lib/db/migrate';
import { hashOf } from '@/lib/base/hash';
import type { Figure } from './report';

const COMMAND = join(import.meta.dirname, '../dist/failpath.js');
const MIGRATIONS = join(import.meta.dirname, '../prisma/migrations');
const PRINT_USAGE = `data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))`;

/** One database under measurement. */
export interface Install extends Location {
  title: string;
  /** The PostgreSQL server that it is on. */
  server?: string;
  figures: Figure[];
  /** Activity runs a second, once the estate has been imported. */
  importRate?: number;
  drop(): Promise<unknown>;
}

/** Written when the import has finished. It holds the import's figures. */
export const importRecord = ({ dataDir }: Location) => join(dataDir, 'imported.json');

export async function openInstall(dataDir: string, server?: string): Promise<Install> {
  const isNew = !existsSync(importRecord({ dataDir }));
  if (isNew)
    for (const suffix of ['', '-wal', '-shm']) rmSync(join(dataDir, `failpath.db${suffix}`), { force: true });
  mkdirSync(dataDir, { recursive: true });
  if (!server) return { dataDir, title: 'SQLite', figures: [], drop: async () => {} };

  const name = `failpath_bench_${hashOf(dataDir).slice(0, 12)}`;
  const ask = (statement: string) => withPostgres(server, (db) => db.query<{ value: string }>(statement));
  const setting = async (of: string) =>
    (await ask(`SELECT current_setting('${of}') AS value`)).rows[0]?.value ?? '';
  const drop = () => ask(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
  if (isNew) await drop().then(() => ask(`CREATE DATABASE ${name}`));
  const url = new URL(server);
  url.pathname = name;
  const caveat = (await setting('fsync')) === 'on' ? '' : ', fsync off';
  const title = `PostgreSQL ${parseInt(await setting('server_version'))}${caveat}`;
  return { dataDir, databaseUrl: url.href, title, server, figures: [], drop };
}

/** Lends an empty database of the same kind as another. */
export async function withScratchInstall<T>(
  like: Install,
  work: (install: Install) => Promise<T>,
): Promise<T> {
  const install = await openInstall(mkdtempSync(join(like.dataDir, 'scratch-')), like.server);
  try {
    await migrate(install, MIGRATIONS);
    return await work(install);
  } finally {
    await install.drop();
    rmSync(install.dataDir, { recursive: true });
  }
}

export function startCommand(
  { dataDir, databaseUrl = '' }: Location,
  args: string[],
  nodeArgs: string[] = [],
) {
  // Nothing of a real install's settings may reach the benchmark's. Extra certificates slow every start of Node.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^FAILPATH_|^NODE_EXTRA_CA_CERTS$/.test(name),
  );
  const child = spawn(process.execPath, [...nodeArgs, COMMAND, ...args], {
    env: {
      ...Object.fromEntries(inherited),
      NODE_ENV: 'production',
      FAILPATH_DATA_DIR: dataDir,
      DATABASE_URL: databaseUrl,
    },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].setEncoding('utf8').on('data', (text: string) => (output[stream] += text));
  return { child, output, ended: once(child, 'close') };
}

/** Runs the built command to its end. */
export async function runCommand(location: Location, ...args: string[]) {
  const startedAt = performance.now();
  const { output, ended } = startCommand(location, args, ['--import', PRINT_USAGE]);
  const [code] = await ended;
  if (code !== 0) throw new Error(`failpath ${args[0]} failed: ${output.stderr}`);
  const usage: NodeJS.ResourceUsage = JSON.parse(output.stderr.trim().split('\n').at(-1) ?? '');
  return {
    stdout: output.stdout.trim(),
    seconds: (performance.now() - startedAt) / 1000,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    peakMb: usage.maxRSS / 1024,
  };
}
