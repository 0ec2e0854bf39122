import type Sqlite from 'better-sqlite3';
import { idleness } from '@/lib/base/idleness';

/** Frees some connections' page caches whenever the process falls idle. Returns how to stop. */
export function emptyCachesWhenIdle(listConnections: () => (Sqlite.Database | undefined)[]) {
  function empty() {
    for (const database of listConnections()) if (database?.open) database.exec('PRAGMA shrink_memory');
  }
  idleness.subscribe(empty);
  return () => idleness.unsubscribe(empty);
}
