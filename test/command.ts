import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

/** `npm test` builds it first. */
export const COMMAND = join(import.meta.dirname, '../dist/failpath.js');

/** Starts a program on a test's database. `ended` gives its exit code and all that it printed. */
export function start({ dataDir, databaseUrl = '' }, [program, ...args], env = {}) {
  const child = spawn(program, args, {
    env: { ...process.env, FAILPATH_DATA_DIR: dataDir, DATABASE_URL: databaseUrl, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  const ended = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output }));
  return { child, output, ended };
}

export const startFailpath = (location, args, env) =>
  start(location, [process.execPath, COMMAND, ...args], env);

/** Runs the built command to its end. */
export const failpath = (location, ...args) => startFailpath(location, args).ended;
