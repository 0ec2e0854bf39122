import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { raw } from '@/lib/db';
import { connect, getSqliteFile } from '@/lib/db/connect';
import { query } from '@/lib/db/query';
import { failpath, startFailpath } from '../command';
import { DIALECTS, databaseFor, placeFor } from '../databases';
import { load } from '../estate';
import { until } from '../wait';
import { ask, counts, countsFor, history, historyFile, randomDelays } from './history';

/** Kills a command a moment after it reaches some state. Says whether it was still running. */
async function killAfter(place, args, reached, delayMs) {
  const { child, ended } = startFailpath(place, args);
  await until(async () => child.exitCode !== null || (await reached()));
  await sleep(delayMs);
  child.kill('SIGKILL');
  return (await ended).signal === 'SIGKILL';
}

describe.each(DIALECTS)('kill -9 (%s)', (dialect) => {
  test('at random moments of an import loses nothing and doubles nothing', async () => {
    const { db, ...place } = await databaseFor(dialect);
    await load(db, history('earlier', 50));
    const args = ['import', historyFile(place, 'new', 700), '--workspace', 'sales'];
    let before = await counts(db);
    expect(before).toEqual(countsFor(50));

    // Once while facts are being stored, and twice while they are being judged.
    const stages = [
      ['runs', 'Run'],
      ['judged', 'JudgedRun'],
      ['judged', 'JudgedRun'],
    ];
    const delays = randomDelays(1, stages.length, 60);
    let interrupted = 0;
    for (const [i, [stage, table]] of stages.entries()) {
      const killed = await killAfter(
        place,
        args,
        async () => (await query(db, raw(`SELECT COUNT(*) AS n FROM "${table}"`)))[0].n > before[stage],
        delays[i],
      );
      const after = await counts(db);
      for (const name of ['runs', 'attempts', 'judged', 'occurrences'])
        expect(after[name], name).toBeGreaterThanOrEqual(before[name]);
      if (killed && after.pending) interrupted++;
      before = after;
    }
    expect(interrupted).toBeGreaterThan(0);

    expect(await failpath(place, ...args)).toMatchObject({ code: 0 });
    expect(await counts(db)).toEqual(countsFor(750));
    if (dialect === 'sqlite')
      expect(await ask(place, 'PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  });

  test('at random moments of the first migration leaves a database that starts', async () => {
    const place = await placeFor(dialect);
    const args = ['import', historyFile(place, 'new', 20)];
    const migrating = async () =>
      dialect === 'sqlite'
        ? existsSync(getSqliteFile(place.dataDir))
        : (
            await ask(
              place,
              `SELECT 1 FROM pg_locks l JOIN pg_database d ON d.oid = l.database WHERE locktype = 'advisory' AND objid = 1 AND datname = current_database()`,
            )
          ).length;
    for (const delayMs of randomDelays(2, 2, 30)) await killAfter(place, args, migrating, delayMs);

    expect(await failpath(place, ...args)).toMatchObject({ code: 0 });
    const db = connect(place);
    onTestFinished(() => db.close());
    expect(await counts(db)).toEqual(countsFor(20));
  });
});
