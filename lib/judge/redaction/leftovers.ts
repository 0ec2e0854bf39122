import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { DAY, HOUR } from '@/lib/base/days';
import type { Db, Reader, Tx } from '@/lib/db';
import { hasUnjudged } from '@/lib/store/queues/set-aside';
import { logError } from '@/lib/base/logging/log';
import { readValue, storeValue } from '@/lib/store/loaders/settings';

/** Writing a larger database anew holds up its writers for long, so that is done once a day at most. */
const SMALL_BYTES = 200_000_000;

const Leftovers = z.object({ owed: z.string(), notBefore: z.number() }).catch({ owed: '', notBefore: 0 });

const readLeftovers = async (db: Reader) => Leftovers.parse(await readValue(db, 'leftovers'));

/** Call it in the transaction that replaces a stored secret: the old bytes are still in the database's files. */
export async function noteLeftovers(tx: Tx): Promise<void> {
  await storeValue(tx, 'leftovers', { ...(await readLeftovers(tx)), owed: randomUUID() });
}

/** Clears replaced secrets out of the database's files, once the judgements that quoted them have been made again. */
export async function wipeLeftovers(db: Db, { now = false } = {}): Promise<void> {
  const { owed, notBefore } = await readLeftovers(db);
  if (!owed || (!now && Date.now() < notBefore) || (await hasUnjudged(db))) return;
  // An emptied incident stays for its id, but its signature is a piece of an error.
  await db.write(({ client }) =>
    client.incident.updateMany({ where: { tally: 0 }, data: { signature: '' } }),
  );
  const bytes = await db
    .compact()
    .catch((error: unknown) => void logError("Clearing removed secrets from the database's files", error));
  const rest = !bytes ? HOUR : bytes > SMALL_BYTES ? DAY : 0;
  await db.write(async (tx) => {
    const latest = await readLeftovers(tx);
    await storeValue(tx, 'leftovers', {
      owed: bytes && latest.owed === owed ? '' : latest.owed,
      notBefore: rest && Date.now() + rest,
    });
  });
}
