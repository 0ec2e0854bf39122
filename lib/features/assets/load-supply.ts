import { sortBy } from 'es-toolkit';
import { type Row, sql } from '@/lib/db';
import { loadRowsWith, query } from '@/lib/db/query';
import { createUnjudgedTest } from '@/lib/features/freshness/set-aside';
import { createDecider } from '@/lib/judge/assets/load-decisions';
import type { Period } from '@/lib/rules/assets/periods';
import { type Arrival, RHYTHM_LOADS, type Supply } from '@/lib/rules/assets/readiness';
import type { Period as Span } from '@/lib/rules/schedules/overdue';
import { joinLinks } from '@/lib/store/loaders/asset-links';
import type { View } from '@/lib/view/view';
import type { Supplied, createReadingFinder } from './supplies';

/** A person's word counts as a load, and so does a run whose only failure is an accepted one. */
async function loadArrivals(view: View, assetId: string, from: Date, to: Date): Promise<Arrival[]> {
  const good = sql`SELECT "at", "startedAt", "checked", "topGroupId" FROM "Load"
    WHERE "assetId" = ${assetId} AND "outcome" IN ('succeeded', 'unseen')`;
  const inPeriod = sql`"at" >= ${from} AND "at" <= ${to}`;
  const failed = await query<Row.Load>(
    view,
    sql`SELECT * FROM "Load" WHERE "assetId" = ${assetId} AND "outcome" = 'failed' AND ${inPeriod}`,
  );
  const misses = await joinLinks(view, failed);
  const decided = (await createDecider(view, misses))(misses);
  const backfills = await loadRowsWith(view, 'AssetBackfill', 'assetId', [assetId]);
  const markedAt = [...backfills.map(({ at }) => at), ...decided.flatMap((one) => one.backfilledAt ?? [])];
  return sortBy(
    [
      ...(await query<Arrival>(
        view,
        sql`${good} AND "at" < ${from} ORDER BY "at" DESC LIMIT ${RHYTHM_LOADS}`,
      )),
      ...(await query<Arrival>(view, sql`${good} AND ${inPeriod}`)),
      ...decided.filter(({ outcome }) => outcome === 'succeeded'),
      ...markedAt.map((at) => ({ at, startedAt: at, checked: true, topGroupId: '' })),
    ],
    [({ at }) => at.getTime()],
  );
}

const intersect = (some: Span[], others: Span[]) =>
  some
    .flatMap((a) => others.map((b) => ({ from: Math.max(a.from, b.from), to: Math.min(a.to, b.to) })))
    .filter(({ from, to }) => from <= to);

/** What tells whether an asset was ready at any time in a period. */
export async function loadSupply(
  view: View,
  { id: assetId, writerIds }: Supplied,
  { from, to }: { from: Date; to: Date },
  findReading: ReturnType<typeof createReadingFinder>,
): Promise<Supply> {
  const readings = await Promise.all(writerIds.map(findReading));
  const arrivals = await loadArrivals(view, assetId, from, to);
  const isUnjudged = (await createUnjudgedTest(view))(assetId);
  return {
    assetId,
    arrivals: isUnjudged ? arrivals.map((arrival) => ({ ...arrival, checked: false })) : arrivals,
    periods: await query<Period>(
      view,
      sql`SELECT * FROM "AssetPeriod" WHERE "assetId" = ${assetId} AND "until" > ${from} AND "state" <> 'gaps'
            AND "from" <= ${to} ORDER BY "from"`,
    ),
    seen: readings.map(({ seen }) => seen).reduce(intersect, [{ from: 0, to: view.now.getTime() }]),
    readUntil: Math.min(view.now.getTime(), ...readings.map(({ readUntil }) => readUntil)),
  };
}
