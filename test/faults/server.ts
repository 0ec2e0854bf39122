import { onTestFinished } from 'vitest';
import { COMMAND_LINE } from '@/lib/auth/rights';
import { NewToken, createToken } from '@/lib/auth/tokens';
import { validate } from '@/lib/base/validate';
import { startFailpath } from '../command';
import { until } from '../wait';

export const adminToken = async (db) =>
  (await createToken(db, COMMAND_LINE, validate(NewToken, { role: 'admin', name: 'Test' }))).token;

/** Runs `failpath serve` until the test ends. */
export async function serveFor(place, token, env = {}, flags = []) {
  const server = startFailpath(place, ['serve', '--port', '0', '--json', ...flags], env);
  onTestFinished(async () => void (server.child.kill(), await server.ended));
  await until(() => server.output.stdout.endsWith('}\n') || server.child.exitCode !== null);
  if (!server.output.stdout) throw new Error(server.output.stderr);
  const { url } = JSON.parse(server.output.stdout);
  const log = () =>
    server.output.stderr
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));

  return {
    ...server,
    url,
    log,
    /** The process ids of every worker, or web server, that it has started. */
    started: (name) =>
      log().flatMap(({ message, child }) => (message === `Started the ${name}.` ? [child] : [])),
    status: (path) =>
      fetch(url + path).then(
        ({ status }) => status,
        () => null,
      ),
    send: (method, path, body) =>
      fetch(url + path, {
        method,
        headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
        body: body && JSON.stringify(body),
      }),
  };
}
