import { expect, onTestFinished, test } from 'vitest';
import { importFiles } from '@/lib/intake/files/import-files';
import { hasPending } from '@/lib/store/queues/pending';
import { startFailpath } from '../command';
import { databaseFor, placeFor } from '../databases';
import { until } from '../wait';
import { file } from '../wire';
import { counts, countsFor, history } from './history';
import { adminToken, serveFor } from './server';

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

// Windows has no signal with which one process can ask another to stop.
test.skipIf(process.platform === 'win32')(
  'the launcher restarts a dead worker and a dead web server, and shuts down cleanly',
  async () => {
    const { db, ...place } = await databaseFor('sqlite');
    const server = await serveFor(place, await adminToken(db), { FAILPATH_RETENTION: '30' });
    const children = () => [...server.started('worker'), ...server.started('web server')];
    expect(server.log()[0].message).toContain('FAILPATH_RETENTION is not a Failpath setting');

    const killed = children();
    for (const pid of killed) process.kill(pid, 'SIGKILL');
    await until(() => !killed.some(isRunning));
    // A killed worker may have held a job, whose lease has yet to run out.
    const leases = async () => (await db.client.job.findMany()).flatMap(({ leaseId }) => leaseId ?? []);
    const orphaned = await leases();
    await importFiles(db, [file(history('left', 20))], {});
    await until(
      async () =>
        children().length === 4 && !(await hasPending(db)) && (await server.status('/api/ready')) === 200,
    );
    expect(await counts(db)).toEqual(countsFor(20));
    expect(server.output.stderr).toContain('the worker stopped (SIGKILL)');

    expect(await server.status('/api/metrics')).toBe(401);
    expect(await (await server.send('GET', '/api/metrics')).text()).toContain(
      '\nfailpath_judging_backlog 0\n',
    );

    const said = server.log().length;
    server.child.kill('SIGTERM');
    expect(await server.ended).toMatchObject({ code: 0 });
    expect(server.log().slice(said)).toEqual([]);
    expect(children().filter(isRunning)).toEqual([]);
    expect((await leases()).filter((lease) => !orphaned.includes(lease))).toEqual([]);
  },
);

test.skipIf(process.platform === 'win32')(
  'a launcher that is stopped while it prepares the database leaves nothing running',
  async () => {
    const stall = `if (process.argv.includes('prepare')) {
      console.error(String(process.pid));
      await new Promise(() => setInterval(() => {}, 1000));
    }`;
    const server = startFailpath(await placeFor('sqlite'), ['serve', '--port', '0'], {
      NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(stall)}`,
    });
    await until(() => server.output.stderr.endsWith('\n'));
    const pid = Number(server.output.stderr);
    onTestFinished(() => void (isRunning(pid) && process.kill(pid)));
    expect(isRunning(pid)).toBe(true);
    server.child.kill('SIGTERM');
    await until(() => server.child.exitCode !== null || server.child.signalCode !== null);
    expect(isRunning(pid)).toBe(false);
    expect(await server.ended).toMatchObject({ code: 0, stdout: '', stderr: `${pid}\n` });
  },
);

test('a launcher that is killed frees its port', async () => {
  const server = await serveFor(await placeFor('sqlite'));
  expect(await server.status('/api/health')).toBe(200);
  server.child.kill('SIGKILL');
  await until(async () => (await server.status('/api/health')) === null);
  // The worker shares the launcher's output, which closes only once it has gone too.
  expect(await server.ended).toMatchObject({ signal: 'SIGKILL' });
});

test('every bad setting is named at start, and its value is not shown', async () => {
  const bad = {
    DATABASE_URL: 'mysql://etl:hunter2@127.0.0.1/x',
    FAILPATH_PUBLIC_URL: 'failpath.example',
    FAILPATH_SECRET: 'hunter2',
    FAILPATH_RETENTION_DAYS: 'a year',
    FAILPATH_LOG_FORMAT: 'xml',
  };
  const { code, stderr } = await startFailpath(await placeFor('sqlite'), ['serve', '--port', '0'], bad).ended;
  expect(code).toBe(2);
  for (const name of Object.keys(bad)) expect(stderr).toContain(`${name}: must`);
  expect(stderr).not.toContain('hunter2');
});
