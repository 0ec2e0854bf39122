import type { Db, Reader } from '@/lib/db';
import { upsert } from '@/lib/db/upsert';
import { UserError } from '@/lib/base/errors';

/** At most `max` tries under one key, counted from the first for `windowMs`. */
export interface Limit {
  key: string;
  max: number;
  windowMs: number;
}

export class TooMany extends UserError {
  constructor(
    message: string,
    readonly retryAfterSeconds: number,
  ) {
    super('too-many', message);
  }
}

type Explain = (waitSeconds: number) => string;

async function refuseIfSpent(db: Reader, limits: Limit[], now: Date, explain: Explain) {
  const counts = await db.client.rateCount.findMany({
    where: { key: { in: limits.map(({ key }) => key) }, endsAt: { gt: now } },
  });
  const spent = counts.filter(({ key, count }) =>
    limits.some((limit) => limit.key === key && count >= limit.max),
  );
  if (!spent.length) return counts;
  const wait = Math.ceil((Math.max(...spent.map(({ endsAt }) => endsAt.getTime())) - now.getTime()) / 1000);
  throw new TooMany(explain(wait), wait);
}

/** Counts one try against each limit, or refuses it. The counts are stored, so they hold across servers and restarts. */
export async function spendTry(db: Db, limits: Limit[], now: Date, explain: Explain): Promise<void> {
  // A flood that is being refused must not queue for the write lock.
  await refuseIfSpent(db, limits, now, explain);
  await db.write(async (tx) => {
    const counts = await refuseIfSpent(tx, limits, now, explain);
    await tx.client.rateCount.deleteMany({ where: { endsAt: { lte: now } } });
    const rows = limits.map(({ key, windowMs }) => {
      const { count = 0, endsAt = new Date(now.getTime() + windowMs) } =
        counts.find((row) => row.key === key) ?? {};
      return { key, count: count + 1, endsAt };
    });
    await upsert(tx, 'RateCount', rows, { key: ['key'] });
  });
}
