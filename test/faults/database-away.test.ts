import { describe, expect, onTestFinished, test } from 'vitest';
import { hasPending } from '@/lib/ingest/pending';
import { failpath, startFailpath } from '../command';
import { DIALECTS, databaseFor } from '../databases';
import { load } from '../estate';
import { until } from '../wait';
import { counts, countsFor, history, historyFile } from './history';
import { relayTo } from './relay';

describe.runIf(DIALECTS.includes('postgres'))('PostgreSQL going away', () => {
  test('stops an import with the cause named, and a worker carries on when it is back', async () => {
    const { db, ...place } = await databaseFor('postgres');
    await load(db, history('earlier', 50));
    const relay = await relayTo(place);
    const args = ['import', historyFile(place, 'new', 2000), '--workspace', 'sales'];
    const worker = startFailpath(relay, ['worker']);
    onTestFinished(() => void worker.child.kill('SIGKILL'));
    await until(() => db.client.job.count());

    const importing = startFailpath(relay, args);
    await until(async () => (await db.client.run.count()) > 50);
    relay.cut();
    expect(await importing.ended).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/^failpath: The PostgreSQL database .* cannot be reached/),
    });
    expect((await failpath(relay, 'incidents')).stderr).toMatch(/PostgreSQL database in DATABASE_URL/);
    await until(() => worker.output.stderr.includes('cannot be reached'));
    const stored = await db.client.run.count();
    expect(await hasPending(db)).toBe(true);

    relay.mend();
    await until(async () => !(await hasPending(db)));
    expect(await counts(db)).toMatchObject({ runs: stored, judged: stored });
    expect(await failpath(relay, ...args)).toMatchObject({ code: 0 });
    expect(await counts(db)).toEqual(countsFor(2050));

    worker.child.kill('SIGTERM');
    expect(await worker.ended).toMatchObject({ code: 0 });
  });
});
