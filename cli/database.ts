import { fileURLToPath } from 'node:url';
import { readConfig } from '@/lib/base/config';
import type { Db } from '@/lib/db';
import { connect } from '@/lib/db/connect';
import { type Holding, whileHolding } from '@/lib/db/hold';
import { migrate } from '@/lib/db/migrate';
import { hasWorkDue } from '@/lib/store/queues/set-aside';
import { adoptRules } from '@/lib/judge/rules-version';
import { type View, openView } from '@/lib/view/view';

export const MIGRATIONS = fileURLToPath(new URL('../prisma/migrations', import.meta.url));

export function withDatabase<T>(work: (db: Db) => Promise<T>, holding: Holding = 'together'): Promise<T> {
  const config = readConfig();
  return whileHolding(config, holding, async () => {
    await migrate({ ...config, isRestoring: holding === 'alone' }, MIGRATIONS);
    const db = connect(config);
    try {
      await adoptRules(db);
      return await work(db);
    } finally {
      await db.close();
    }
  });
}

/** An import that was interrupted leaves facts unjudged, and an answer must not ignore them. */
export const withView = <T>(read: (view: View) => Promise<T>) =>
  withDatabase(async (db) => {
    if (await hasWorkDue(db)) await (await import('@/lib/judge/judge')).judgePending(db);
    return read(await openView(db, new Date()));
  });
