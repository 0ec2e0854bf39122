import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range, sumBy } from 'es-toolkit';
import { sql } from '@/lib/db';
import { type Location, connect, getSqliteFile } from '@/lib/db/connect';
import { query } from '@/lib/db/query';
import { SIZES, type Size, buildDemoCompany } from '@/lib/features/demo/company';
import { exportDemo } from '@/lib/features/demo/export';
import type { Company, DemoWorkspace } from '@/lib/features/demo/script/types';
import { hasPending } from '@/lib/store/queues/pending';
import { formatCount, formatPercent } from '@/lib/base/words';
import { timeBareInserts } from './bare-inserts';
import { type Install, importRecord, runCommand } from './install';
import { type Figure, amount, atMost, progress } from './report';
import { WAREHOUSE, writeWarehouse } from './warehouse';

type Timing = Awaited<ReturnType<typeof runCommand>>;

const WAREHOUSE_NIGHTS = 40;

export function sizeNamed(name: string): Size | null {
  if (name === 'usual' || name === 'large') return SIZES[name];
  const runs = Number(name);
  return runs >= 5000 ? { ...SIZES.usual, fill: { ...SIZES.usual.fill, runs } } : null;
}

/** How much of the usual size this is, and 1 for any that is larger. */
export const getShare = ({ fill }: Size) => Math.min(1, (fill?.runs ?? 0) / SIZES.usual.fill.runs);

/** Writes one workspace's files for as long as they are needed. All of the large estate would take 10 GB. */
export async function withFiles<T>(
  { dataDir }: Location,
  company: Company,
  workspace: DemoWorkspace,
  work: (args: string[]) => Promise<T>,
) {
  const folder = mkdtempSync(join(dataDir, 'files-'));
  try {
    exportDemo({ ...company, workspaces: [workspace] }, folder);
    return await work(['import', folder, '--workspace', workspace.name, '--strict']);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** 1,000 chains of five assets. A size under the usual one has fewer nights of them. */
async function withWarehouse({ dataDir }: Location, size: Size, work: (args: string[]) => Promise<void>) {
  const folder = mkdtempSync(join(dataDir, 'files-'));
  const nights = Math.ceil(WAREHOUSE_NIGHTS * getShare(size));
  try {
    writeWarehouse(folder, { subjects: 10, tables: 100 }, range(1, nights + 1), new Date());
    await work(['import', folder, '--workspace', WAREHOUSE, '--strict']);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function contentsOf(install: Install) {
  const db = connect(install);
  try {
    if (await hasPending(db)) throw new Error('The import left facts unjudged.');
    const [size] = install.databaseUrl
      ? await query<{ bytes: number }>(db, sql`SELECT pg_database_size(current_database()) AS "bytes"`)
      : [{ bytes: statSync(getSqliteFile(install.dataDir)).size }];
    return {
      pipelines: await db.client.pipeline.count({ where: { mergedIntoId: null } }),
      runs: await db.client.judgedRun.count(),
      failing: await db.client.judgedRun.count({ where: { verdict: { in: ['failed', 'swallowed'] } } }),
      assets: await db.client.asset.count({ where: { kind: { not: 'pipeline' } } }),
      attempts: await db.client.attempt.count(),
      bytes: size?.bytes ?? NaN,
    };
  } finally {
    await db.close();
  }
}

async function describeImport(install: Install, timings: Timing[]) {
  const { pipelines, runs, failing, attempts, assets, bytes } = await contentsOf(install);
  const seconds = sumBy(timings, (timing) => timing.seconds);
  const importRate = attempts / seconds;
  progress(`${install.title}: bare inserts`);
  const bare = await timeBareInserts(install);
  const figures: Figure[] = [
    {
      label: 'Pipelines; runs; activity runs; assets',
      value: [pipelines, runs, attempts, assets].map(formatCount).join('; '),
    },
    { label: 'Runs failed or swallowed', value: formatPercent(failing / runs) },
    { label: 'Activity runs a second, judging included', value: amount(importRate) },
    { label: 'Time', value: amount(seconds, 's') },
    { label: 'Bare inserts of every row that it stored', value: amount(bare.all, 's') },
    { label: 'The import against those', ...atMost(seconds / bare.all, 3, 'times') },
    { label: 'Bare inserts of the runs and activity runs alone', value: amount(bare.history, 's') },
    { label: 'The import against these alone', value: amount(seconds / bare.history, 'times') },
    {
      label: "The command's processor time",
      value: amount(
        sumBy(timings, ({ cpuSeconds }) => cpuSeconds),
        's',
      ),
    },
    {
      label: "The command's peak memory",
      value: amount(Math.max(...timings.map(({ peakMb }) => peakMb)), 'MB'),
    },
    { label: 'Database size', value: amount(bytes / 1e6, 'MB') },
  ].map((figure) => ({ table: 'Import', ...figure }));
  return { importRate, figures };
}

/** Imports the estate, a command to a workspace, into each database that does not hold it yet. */
export async function importEstate(installs: Install[], size: Size): Promise<void> {
  const empty = installs
    .filter((install) => !existsSync(importRecord(install)))
    .map((install) => ({ install, timings: [] as Timing[] }));
  const company = buildDemoCompany(new Date(), size);
  const importInto = (name: string) => async (args: string[]) => {
    for (const { install, timings } of empty) {
      const timing = await runCommand(install, ...args);
      timings.push(timing);
      progress(`${install.title}: imported ${name} in ${amount(timing.seconds, 's')}`);
    }
  };
  if (empty[0]) {
    for (const workspace of company.workspaces)
      await withFiles(empty[0].install, company, workspace, importInto(workspace.name));
    await withWarehouse(empty[0].install, size, importInto(WAREHOUSE));
  }
  for (const { install, timings } of empty)
    writeFileSync(importRecord(install), JSON.stringify(await describeImport(install, timings)));
  for (const install of installs)
    Object.assign(install, JSON.parse(readFileSync(importRecord(install), 'utf8')));
}
