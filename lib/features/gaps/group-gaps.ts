import { indexBy } from '@/lib/base/collections';
import { slicePage } from '@/lib/base/paging';
import { sql } from '@/lib/db';
import { isIn, query } from '@/lib/db/query';
import { loadIncidentsById } from '@/lib/features/incidents/list';
import { describeOwners } from '@/lib/rules/assets/ownership';
import { type View, getOwnership } from '@/lib/view/view';
import { type GapFilter, countGaps, gapsIn, resolveGapScope } from './list-gaps';

/** The incidents that have gaps, the one that failed last first. Only those on the page have theirs counted. */
export async function listGapGroups(view: View, filter: GapFilter) {
  const [scope, madeUp] = [resolveGapScope(view, filter), filter.show === 'made-up'];
  const gaps = gapsIn(view, scope, madeUp);
  const all = await query<{ id: number }>(
    view,
    sql`SELECT g."id" FROM "Incident" g WHERE EXISTS (SELECT 1 ${gaps} AND o."incidentId" = g."id")
        ORDER BY g."lastAt" DESC, g."id"`,
  );
  const page = slicePage(all, { cursor: filter.cursor, limit: filter.limit }, ({ id }) => String(id));
  const ids = page.rows.map(({ id }) => id);
  const counted = await query<{ id: number; loads: number; firstDay: number; lastDay: number }>(
    view,
    sql`SELECT o."incidentId" AS "id", COUNT(*) AS "loads", MIN(o."day") AS "firstDay", MAX(o."day") AS "lastDay"
        ${gaps} AND ${isIn(sql`o."incidentId"`, ids)} GROUP BY o."incidentId"`,
  );
  const counts = indexBy(counted, ({ id }) => id);
  const incidents = indexBy(await loadIncidentsById(view, ids), ({ id }) => id);
  const rows = ids.flatMap((id) => {
    const [incident, count] = [incidents.get(id), counts.get(id)];
    return incident && count
      ? { ...incident, ...count, owner: describeOwners([getOwnership(view, incident.pipelineId)]) }
      : [];
  });
  return { ...page, rows, loads: await countGaps(view, scope, madeUp) };
}
export type GapGroup = Awaited<ReturnType<typeof listGapGroups>>['rows'][number];
