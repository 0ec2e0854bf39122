import { expect, it } from 'vitest';
import { idleness } from '@/lib/base/idleness';
import { onSqlite } from '@/test/databases';
import { readValue, storeValue } from '@/lib/store/loaders/settings';

onSqlite('a process that falls idle', (db) => {
  it('loses nothing of a write that is open', async () => {
    await db.write(async (tx) => {
      await storeValue(tx, 'setup', { hash: 'kept' });
      idleness.publish({});
    });
    expect(await readValue(db, 'setup')).toEqual({ hash: 'kept' });
  });
});
