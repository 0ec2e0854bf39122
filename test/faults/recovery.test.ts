import { setTimeout as sleep } from 'node:timers/promises';
import { countBy } from 'es-toolkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { COMMAND_LINE } from '@/lib/auth/rights';
import { MINUTE } from '@/lib/base/days';
import { validate } from '@/lib/base/validate';
import { createRandom } from '@/lib/features/demo/script/random';
import { loadProgress } from '@/lib/features/recovery/progress';
import { startRecovery } from '@/lib/features/recovery/start-recovery';
import { decideSteps } from '@/lib/features/recovery/steer-recovery';
import { SourceInput, addSource } from '@/lib/intake/sources/save';
import { syncSource } from '@/lib/intake/sources/sync-now';
import { judgePending } from '@/lib/judge/judge';
import { openView } from '@/lib/view/view';
import { startFailpath } from '../command';
import { DIALECTS, databaseFor } from '../databases';
import {
  LATE_CLOCK,
  THIRTY,
  buildFactory,
  hurry,
  listOutOfOrder,
  listReruns,
  toMinutes,
} from '../gateway-outage';
import { SECRET } from '../sources';
import { startServices } from '../stand-ins/services';

const KILLS = 6;

test.each(DIALECTS)(
  'a recovery starts each run once, however its workers are killed (%s)',
  async (dialect) => {
    vi.stubEnv('FAILPATH_SECRET', SECRET);
    const { db, ...place } = await databaseFor(dialect);
    const factory = buildFactory(THIRTY, Math.round(toMinutes(new Date())) - 60);
    const world = await startServices([factory], LATE_CLOCK);
    onTestFinished(world.close);
    const settings = { allowRerun: true, historyDays: 1, requestsPerMinute: 100_000 };
    await syncSource(
      db,
      await addSource(db, COMMAND_LINE, validate(SourceInput, world.source('adf', settings)), new Date()),
    );
    await judgePending(db);
    const subject = { kind: 'outage', id: (await db.client.outage.findFirstOrThrow()).id };
    const read = async () => loadProgress(await openView(db, new Date()), subject);
    const { id } = await startRecovery(
      db,
      COMMAND_LINE,
      subject,
      { digest: (await read()).digest, atOnce: 12 },
      new Date(),
    );

    async function release(state) {
      const digests = (await read()).rows.filter((row) => row.state === state).map(({ digest }) => digest);
      if (digests.length)
        await decideSteps(db, COMMAND_LINE, id, { decision: 'release', digests }, new Date());
    }
    await release('held');

    let workers = [];
    const kill = () => Promise.all(workers.map(({ child, ended }) => (child.kill('SIGKILL'), ended)));
    onTestFinished(kill);
    const random = createRandom(1, 'kills');
    const [fates, asked] = [[], []];
    let [startsLeft, killing] = [1, null];
    // A kill comes before the service has a request, before its answer gets back, or some moments after.
    world.intercept = async (request, answer) => {
      if (!request.url.pathname.endsWith('createRun')) return answer();
      asked.push(request.url.pathname.split('/').at(-2));
      if (killing || fates.length === KILLS || startsLeft--) return answer();
      const fate = ['lost request', 'lost reply', 'later'][fates.length % 3];
      fates.push({ fate, pipeline: asked.at(-1) });
      startsLeft = Math.floor(random.next() * 4);
      killing = sleep(fate === 'later' ? random.next() * 300 : 0).then(kill);
      if (fate !== 'later') await killing;
      return fate === 'lost request' ? { cut: 'before' } : answer();
    };

    while (!(await db.client.recovery.findFirst()).endedAt) {
      if (killing || !workers.length) {
        await killing;
        // What time would do: the leases run out, and a request that is still being sent is given up.
        await db.write(async ({ client }) => {
          const longAgo = new Date(Date.now() - 6 * MINUTE);
          for (const table of [client.job, client.source])
            await table.updateMany({ data: { leaseId: null, leasedUntil: null } });
          await client.rerunRequest.updateMany({ where: { state: 'sending' }, data: { at: longAgo } });
        });
        // Without a look in the portal: the sync that must follow a release finds a run whose reply was lost.
        await judgePending(db);
        await release('unknown');
        killing = null;
        // The first and the last part have two workers.
        workers = [0, ...(fates.length % KILLS ? [] : [1])].map(() => startFailpath(place, ['worker']));
      }
      for (const { child, output } of workers) expect(child.exitCode, output.stderr).toBeNull();
      await hurry(db, factory);
      await sleep(100);
    }

    expect(fates).toHaveLength(KILLS);
    const once = Object.fromEntries(THIRTY.map(({ name }) => [name, 1]));
    expect(countBy(listReruns(factory), ({ pipeline }) => pipeline)).toEqual(once);
    expect(asked).toHaveLength(THIRTY.length + fates.filter(({ fate }) => fate === 'lost request').length);
    expect(listOutOfOrder(factory, THIRTY)).toEqual([]);
    expect((await read()).recovery).toMatchObject({ state: 'finished', note: '32 of 32 runs succeeded.' });
  },
);
