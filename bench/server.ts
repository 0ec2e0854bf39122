import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { once, sum } from 'es-toolkit';
import pidusage from 'pidusage';
import { z } from 'zod';
import { COMMAND_LINE } from '@/lib/auth/rights';
import { createToken } from '@/lib/auth/tokens';
import { addUser } from '@/lib/auth/users';
import type { Db } from '@/lib/db';
import { connect } from '@/lib/db/connect';
import { decideIncidents } from '@/lib/features/incidents/decide';
import { inTurn, signIn, timedGet } from './http';
import { type Install, startCommand } from './install';
import { type Figure, amount, atMost, percentile } from './report';

const TABLE = 'Running';
const REST_MS = 30_000;

async function launch(install: Install, ...flags: string[]) {
  const startedAt = performance.now();
  const { child, output, ended } = startCommand(install, ['serve', '--port', '0', '--json', ...flags]);
  const stop = async () => void (child.kill(), await ended);
  while (!output.stdout.endsWith('}\n')) {
    if (child.exitCode !== null) throw new Error(`Failpath did not start: ${output.stderr}`);
    await sleep(5);
  }
  const { url } = z.object({ url: z.string() }).parse(JSON.parse(output.stdout));
  await timedGet(`${url}/api/ready`, {}).catch((error: unknown) => stop().then(() => Promise.reject(error)));
  const pids = () => [child.pid, ...[...output.stderr.matchAll(/"child":(\d+)/g)].map(([, pid]) => pid)];
  return { url, pids, stop, seconds: (performance.now() - startedAt) / 1000 };
}

/** What to look at. Runs are spread over the whole history by their random ids. */
export async function pickIds({ client }: Db) {
  const ids = (rows: { id: string | number }[]) => rows.map(({ id }) => String(id));
  const some = { take: 200, select: { id: true }, orderBy: { id: 'asc' } } as const;
  const [failing, byKey] = [{ occurrences: { gt: 0 } }, { key: 'asc' } as const];
  return {
    runs: ids(await client.judgedRun.findMany({ ...some, where: { verdict: 'failed' } })),
    incidents: ids(await client.incident.findMany({ ...some, where: failing, orderBy: byKey })),
    data: ids(await client.asset.findMany({ ...some, where: { kind: 'table', follows: false } })),
    pipelines: ids(await client.pipeline.findMany({ ...some, where: { mergedIntoId: null } })),
  };
}

/** An admin, or an operator who is limited to some workspaces. */
export async function addAccount(db: Db, workspaces?: string[]) {
  const account = { email: `${randomUUID()}@example.com`, password: randomUUID() };
  const role = workspaces ? 'operator' : 'admin';
  await addUser(db, COMMAND_LINE, { ...account, name: 'Benchmark', role, workspaces });
  return account;
}

export const addToken = async (db: Db, role: 'viewer' | 'ingest', workspace = '') =>
  (await createToken(db, COMMAND_LINE, { name: 'Benchmark', role, workspace })).token;

/** Another process acknowledges an incident, and another one each time. */
function createWrite(db: Db) {
  const pickOnce = once(() => pickIds(db));
  let turn = 0;
  return async () => {
    const id = Number(inTurn((await pickOnce()).incidents, turn++));
    const choice = { state: 'acknowledged', reason: '', assignee: '' } as const;
    await decideIncidents(db, COMMAND_LINE, { ...choice, incidents: [{ id }] }, new Date());
  };
}

export type Server = Awaited<ReturnType<typeof launch>> & {
  install: Install;
  db: Db;
  cookie: string;
  token: string;
  write(): Promise<void>;
};

export async function withServer<T>(
  install: Install,
  work: (server: Server) => Promise<T>,
  ...flags: string[]
) {
  const db = connect(install);
  const [account, token] = [await addAccount(db), await addToken(db, 'viewer')];
  const server = await launch(install, ...flags);
  try {
    const cookie = await signIn(server.url, account);
    return await work({ ...server, install, db, cookie, token, write: createWrite(db) });
  } finally {
    await server.stop();
    await db.close();
  }
}

export async function timeStart(install: Install): Promise<Figure[]> {
  const times: number[] = [];
  while (times.length < 3) {
    const { seconds, stop } = await launch(install);
    times.push(seconds);
    await stop();
  }
  return [{ table: TABLE, label: 'Start, until ready', ...atMost(percentile(times, 0.5), 3, 's') }];
}

export const residentMb = ({ pids }: Server) =>
  Promise.all(pids().map(async (pid) => (await pidusage(Number(pid))).memory / 2 ** 20));

/** Leaves the server alone for a while, and then reads its memory. */
export async function weighAfterRest(server: Server, label: string): Promise<Figure[]> {
  await sleep(REST_MS);
  const each = await residentMb(server);
  return [
    { table: TABLE, label: `${label}, all processes`, ...atMost(sum(each), 350, 'MB') },
    {
      table: TABLE,
      label: `${label}: launcher; web server; worker`,
      value: `${each.map((mb) => amount(mb)).join('; ')} MB`,
    },
  ];
}
