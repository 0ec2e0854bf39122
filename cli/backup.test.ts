import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { omit } from 'es-toolkit';
import { expect, test } from 'vitest';
import { countRows } from '@/lib/db/transfer';
import { failpath } from '@/test/command';
import { DIALECTS, databaseFor } from '@/test/databases';
import { load } from '@/test/estate';
import { fillSampleInstall } from '@/test/sample-install';
import { snapshot } from '@/test/snapshot';
import { run } from '@/test/wire';

const answer = async (place, ...args) => JSON.parse((await failpath(place, ...args, '--json')).stdout);
const keyFile = ({ dataDir }) => join(dataDir, 'secret.key');

test('an install moves from SQLite to the other database, with its key only when asked', async () => {
  const [from, to] = [await databaseFor('sqlite'), await databaseFor(DIALECTS.at(-1))];
  const [key, otherKey] = ['k'.repeat(64), 'o'.repeat(64)];
  writeFileSync(keyFile(from), key);
  writeFileSync(keyFile(to), otherKey);
  await fillSampleInstall(from.db);
  const plain = await answer(from, 'backup');
  const keyed = await answer(from, 'backup', join(from.dataDir, 'keyed.db'), '--with-key');
  expect(readFileSync(plain.file).includes(key)).toBe(false);

  expect(await answer(to, 'restore', plain.file)).toEqual({
    rows: plain.rows,
    key: 'absent',
    previous: null,
  });
  const [before, after] = [await snapshot(from.db), await snapshot(to.db)];
  expect(omit(after, ['AuditEntry'])).toEqual(omit(before, ['AuditEntry']));
  expect(after.AuditEntry).toEqual(expect.arrayContaining(before.AuditEntry));
  expect(readFileSync(keyFile(to), 'utf8')).toBe(otherKey);

  await load(to.db, [run('later', 'Failed')]);
  const runs = await to.db.client.run.count();
  expect(await failpath(to, 'restore', keyed.file)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--replace'),
  });
  expect(await to.db.client.run.count()).toBe(runs);

  const { previous } = await answer(to, 'restore', keyed.file, '--replace');
  expect(await to.db.client.run.count()).toBe(runs - 1);
  expect(readFileSync(keyFile(to), 'utf8')).toBe(key);
  expect((await countRows(previous)).Run).toBe(runs);
  expect(readFileSync(previous).includes(otherKey)).toBe(true);
});
