import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { z } from 'zod';
import { getInstallSecret, readConfig, findUnknownVariables } from '@/lib/base/config';
import { badInput, getErrorMessage } from '@/lib/base/errors';
import { logInfo } from '@/lib/base/logging/log';
import { validate } from '@/lib/base/validate';
import { whileHolding } from '@/lib/db/hold';
import { ALLOCATOR_SETTINGS } from './memory';
import { type JsonFlag, print } from './output';
import { supervise } from './supervise';

const COMMAND = fileURLToPath(new URL('failpath.js', import.meta.url));

const Address = z.object({
  port: z.coerce.number('must be a number').int().min(0).max(65_535),
  host: z.string().min(1),
});

/** Fails early and plainly when the port is taken. Port 0 finds a free one. */
async function claimPort(port: number, host: string): Promise<number> {
  const probe = createServer().listen(port, host);
  await once(probe, 'listening').catch((error: unknown) => {
    throw badInput(
      `Cannot listen on ${host}:${port} (${getErrorMessage(error)}). Choose another with --port.`,
    );
  });
  const { port: claimed } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return claimed;
}

// Not fetch, whose library would stay in this process's memory for good.
const isAnswering = (url: string, signal: AbortSignal) =>
  new Promise<boolean>((resolve) =>
    get(`${url}/api/health`, { agent: false, signal }, (response) =>
      resolve(response.resume().statusCode === 200),
    ).on('error', () => resolve(false)),
  );

/** In a process of its own, or the database's libraries would stay in this one. That process reports its own errors. */
async function prepareDatabase(signal: AbortSignal) {
  const child = spawn(process.execPath, [...process.execArgv, COMMAND, 'prepare'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  // It would outlive this process, and could replace the setup token that the next launcher prints.
  signal.addEventListener('abort', () => child.kill());
  const [printed] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  if (signal.aborted) return { exitCode: 0, setupToken: null };
  if (child.exitCode === null) throw new Error(`Preparing the database was stopped by ${child.signalCode}.`);
  return { exitCode: child.exitCode, setupToken: printed || null };
}

type Flags = JsonFlag & { worker?: boolean };

/** Migrates, then keeps the web server and a worker running. */
async function launch(flags: Flags): Promise<void> {
  const { host, port: wanted } = validate(Address, flags);
  const { dataDir, publicUrl, demo } = readConfig();
  for (const name of findUnknownVariables())
    logInfo(`${name} is not a Failpath setting. Check its spelling.`);
  const port = await claimPort(wanted, host);
  const localHost =
    host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host;
  const localUrl = `http://${localHost}:${port}`;
  const url = publicUrl ?? localUrl;
  const stop = new AbortController();
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(event, () => stop.abort());
  const { exitCode, setupToken } = await prepareDatabase(stop.signal);
  process.exitCode = exitCode;
  if (exitCode || stop.signal.aborted) return;

  const env = {
    ...ALLOCATOR_SETTINGS,
    ...process.env,
    FAILPATH_DATA_DIR: dataDir,
    NEXTAUTH_URL: url,
    NEXT_TELEMETRY_DISABLED: '1',
  };
  const webEnv = {
    ...env,
    HOSTNAME: host,
    PORT: String(port),
    NEXTAUTH_SECRET: getInstallSecret(),
  };
  const running = Promise.all([
    supervise(
      'web server',
      { module: fileURLToPath(new URL('web/start.js', import.meta.url)), env: webEnv, quiet: true },
      stop.signal,
    ),
    flags.worker !== false && supervise('worker', { module: COMMAND, args: ['worker'], env }, stop.signal),
  ]);

  while (!stop.signal.aborted && !(await isAnswering(localUrl, stop.signal))) await sleep(50);
  const setupUrl = setupToken && `${url}/setup?token=${setupToken}`;
  if (!stop.signal.aborted) {
    print({ url, localUrl, setupUrl }, flags, () => [
      `${demo ? 'The Failpath demo' : 'Failpath'} is running at ${url}`,
      url !== localUrl && `It listens on ${localUrl}`,
      setupUrl && `Create the first admin with this one-time link:\n  ${setupUrl}`,
    ]);
  }
  await running;
}

/** The launcher holds the database for its web server, which may go hours without touching it. */
export const serve = (flags: Flags) => whileHolding(readConfig(), 'together', () => launch(flags));

export const withAddress = (command: Command, port: number) =>
  command
    .option('--port <number>', 'the port to listen on', String(port))
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--json', 'print the addresses as JSON');

export const serveCommand = (program: Command) =>
  withAddress(program.command('serve'), 3000)
    .description('start the dashboard and its worker')
    .option('--no-worker', 'start the dashboard alone, for when workers run elsewhere')
    .action(serve);
