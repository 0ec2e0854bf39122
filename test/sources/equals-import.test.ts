import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '@/lib/days';
import { emptyTables, onBothDatabases } from '../databases';
import { company, connected, history, importEstate } from '../sources';
import { estateOf } from '../stand-ins/estate';
import { randomFaults } from '../stand-ins/services';

const VARIANTS = [
  { seed: 1, share: 0, behaviour: { activityShape: 'array' } },
  {
    seed: 2,
    share: 0.15,
    behaviour: { pageSize: 7, emptyPages: true, slowDefinitions: true, jobType: 'Execute' },
  },
  { seed: 3, share: 0.4, behaviour: { pageSize: 20, activityShape: 'token-in-url' } },
];

onBothDatabases('syncing', (db) => {
  let imported;

  test.each(VARIANTS)(
    'gives what importing gives, with $share of requests spoiled',
    async ({ seed, share, behaviour }) => {
      if (!imported) {
        await importEstate(db, estateOf(company));
        imported = await history(db);
        await emptyTables(db);
      }
      // The first sync catches runs that are still going, and later ones see them end.
      const start = new Date(company.now.getTime() - 4.9 * HOUR);
      const { world, clock, add, sync } = await connected(db, { start, moving: true });
      Object.assign(world, behaviour, { intercept: randomFaults(world, seed, share) });
      const ids = [];
      for (const source of world.sources()) ids.push(await add(source));
      for (const id of ids) await sync(id);

      clock.advance(Math.max(0, company.now - clock.now()) + 2 * HOUR);
      for (const id of ids) await sync(id);

      world.intercept = (_, answer) => answer();
      clock.advance(5 * MINUTE);
      for (const id of ids)
        expect(await sync(id)).toMatchObject({ state: 'current', error: null, rejectedCount: 0 });
      expect(imported.Run.length).toBeGreaterThan(100);
      expect(imported.Occurrence.length).toBeGreaterThan(5);
      expect(await history(db)).toEqual(imported);
      expect(world.sentElsewhere).toEqual([]);
    },
  );
});
