import Sqlite from 'better-sqlite3';
import { attempt } from 'es-toolkit';
import { idleness } from '@/lib/base/idleness';

/**
 * glibc keeps what was freed in the middle of its heap until `malloc_trim` is called, and Node has no way to call it.
 * SQLite calls any function that is named as an extension's entry, and takes this one's "done" for an error.
 */
function trimHeap() {
  const scratch = new Sqlite(':memory:');
  attempt(() => Reflect.apply(scratch.loadExtension, scratch, ['libc.so.6', 'malloc_trim']));
  scratch.close();
}

/** Gives some connections' page caches back to the system whenever the process falls idle. Returns how to stop. */
export function emptyCachesWhenIdle(listConnections: () => (Sqlite.Database | undefined)[]) {
  function empty() {
    for (const database of listConnections()) if (database?.open) database.exec('PRAGMA shrink_memory');
    if (process.platform === 'linux') trimHeap();
  }
  idleness.subscribe(empty);
  return () => idleness.unsubscribe(empty);
}
