import { MINUTE } from '@/lib/base/days';
import { hashOf } from '@/lib/base/hash';
import { pluralise } from '@/lib/base/words';
import type { Db, Reader, Tx } from '@/lib/db';
import { upsert } from '@/lib/db/upsert';
import { toNetwork } from './client-address';
import { TooMany } from './rate-limit';

/** A count is forgotten this long after its last try. */
const MEMORY_MS = 15 * MINUTE;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = MINUTE;

export interface Guesser {
  email: string;
  address: string;
  /** The browser has signed in to this account before. */
  isKnown: boolean;
}

/** After `free` wrong passwords under one key, each try must wait twice as long as the last. */
interface Tally {
  key: string;
  free: number;
  /** It delays only those who have a wrong password under this other key too. */
  onlyWith?: string;
}

// Hashed, because people type their password into the wrong box.
const getAccountKey = (email: string) => `password/${hashOf(email.trim().toLowerCase())}/`;

/** Nothing that strangers do delays a known browser, or the first try from another address. */
function listTallies({ email, address, isKnown }: Guesser): Tally[] {
  const [account, network] = [getAccountKey(email), hashOf(toNetwork(address))];
  if (isKnown) return [{ key: `${account}known`, free: 5 }];
  return [
    { key: account + network, free: 5 },
    { key: account, free: 30, onlyWith: account + network },
    { key: `address/${network}`, free: 50 },
  ];
}

async function refuseIfTooSoon(db: Reader, tallies: Tally[], now: Date) {
  const rows = await db.client.rateCount.findMany({
    where: { key: { in: tallies.map(({ key }) => key) }, endsAt: { gt: now }, count: { gt: 0 } },
  });
  const counted = new Map(rows.map((row) => [row.key, row]));
  const waits = tallies.map(({ key, free, onlyWith = key }) => {
    const row = counted.get(key);
    if (!row || row.count < free || !counted.has(onlyWith)) return 0;
    const sinceLastTry = now.getTime() - (row.endsAt.getTime() - MEMORY_MS);
    return Math.min(FIRST_WAIT_MS * 2 ** (row.count - free), LONGEST_WAIT_MS) - sinceLastTry;
  });
  const seconds = Math.ceil(Math.max(...waits) / 1000);
  if (seconds > 0)
    throw new TooMany(`Too many wrong passwords. Try again in ${pluralise(seconds, 'second')}.`, seconds);
  return counted;
}

/** Counts a try as wrong, or refuses it. Call it before the slow check, or guesses sent side by side would all get through. */
export async function countGuess(db: Db, guesser: Guesser, now: Date): Promise<void> {
  const tallies = listTallies(guesser);
  // A flood that is being refused must not queue for the write lock.
  await refuseIfTooSoon(db, tallies, now);
  await db.write(async (tx) => {
    const counted = await refuseIfTooSoon(tx, tallies, now);
    await tx.client.rateCount.deleteMany({ where: { endsAt: { lte: now } } });
    const endsAt = new Date(now.getTime() + MEMORY_MS);
    const rows = tallies.map(({ key }) => ({ key, count: (counted.get(key)?.count ?? 0) + 1, endsAt }));
    await upsert(tx, 'RateCount', rows, { key: ['key'] });
  });
}

/** The password was right after all. */
export const uncountGuess = (tx: Tx, guesser: Guesser) =>
  tx.client.rateCount.updateMany({
    where: { key: { in: listTallies(guesser).map(({ key }) => key) }, count: { gt: 0 } },
    data: { count: { decrement: 1 } },
  });

export const forgetGuesses = (tx: Tx, email: string) =>
  tx.client.rateCount.deleteMany({ where: { key: { startsWith: getAccountKey(email) } } });
