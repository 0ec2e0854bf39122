import { sumBy, uniq } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { startOfDay } from '@/lib/base/days';
import { sql } from '@/lib/db';
import { OWN_FAILURES } from '@/lib/db/limit-statement';
import { inChunks, isIn, query } from '@/lib/db/query';
import { hasLinkedData } from '@/lib/features/assets/coverage';
import { loadAssetNames } from '@/lib/features/assets/states';
import { type Period, SPOILING } from '@/lib/rules/assets/periods';
import type { Scope } from '@/lib/view/scope';
import type { View } from '@/lib/view/view';

/** The tables and reports that were not whole in a period, and for how long. Reports come first. */
export async function getDataImpact(view: View, { from, to, pipelineIds }: Scope) {
  const start = startOfDay(from, view.settings.timeZone);
  const end = new Date(Math.min(+view.now, +startOfDay(to + 1, view.settings.timeZone)));
  const periods = await query<Pick<Period, 'assetId' | 'from' | 'until' | 'occurrenceIds'>>(
    view,
    sql`SELECT "assetId", "from", "until", "occurrenceIds" FROM "AssetPeriod"
        WHERE "until" > ${start} AND "from" < ${end} AND ${isIn(sql`"state"`, SPOILING)}`,
  );
  const assets = await loadAssetNames(
    view,
    periods.map(({ assetId }) => assetId),
  );
  const causes = await inChunks(uniq(periods.flatMap(({ occurrenceIds }) => occurrenceIds)), (ids) =>
    query<{ id: string; incidentId: number; pipelineId: string }>(
      view,
      sql`SELECT o."id", o."incidentId", i."pipelineId" FROM ${OWN_FAILURES} WHERE ${isIn(sql`o."id"`, ids)}`,
    ),
  );
  const causeById = new Map(causes.map((cause) => [cause.id, cause]));
  const listCauses = (ids: string[]) => ids.flatMap((id) => causeById.get(id) ?? []);
  const wanted = pipelineIds && new Set(pipelineIds);
  // A team hears of the data that it loads, and of the data that its failures spoiled for others.
  const inScope = periods.filter(
    ({ assetId, occurrenceIds }) =>
      !wanted ||
      wanted.has(assets.get(assetId)?.pipelineId ?? '') ||
      listCauses(occurrenceIds).some(({ pipelineId }) => wanted.has(pipelineId)),
  );
  const affected = [...groupInto(inScope, ({ assetId }) => assetId)].flatMap(([assetId, own]) => {
    const asset = assets.get(assetId);
    if (!asset || asset.kind === 'pipeline') return [];
    const incidentIds = own.flatMap((one) => listCauses(one.occurrenceIds).map((cause) => cause.incidentId));
    return {
      ...{ assetId, name: asset.name, store: asset.store, isReport: asset.kind === 'report' },
      spoiledMs: sumBy(own, (one) => Math.max(0, Math.min(+one.until, +end) - Math.max(+one.from, +start))),
      incidentIds: uniq(incidentIds),
    };
  });
  return {
    affected: affected.sort(
      (a, b) =>
        Number(b.isReport) - Number(a.isReport) ||
        b.spoiledMs - a.spoiledMs ||
        a.name.localeCompare(b.name, 'en'),
    ),
    hasLinkedData: await hasLinkedData(view, pipelineIds),
  };
}
export type DataImpact = Awaited<ReturnType<typeof getDataImpact>>;
