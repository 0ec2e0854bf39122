import { sql } from '@/lib/db';
import { isIn, query } from '@/lib/db/query';
import { countGaps, resolveGapScope } from '@/lib/features/gaps/list-gaps';
import { SPOILING } from '@/lib/rules/assets/periods';
import type { View } from '@/lib/view/view';
import { countTriage } from '@/lib/features/triage/group-by-outage';

/** The tables, folders, models and reports that are behind, stale or suspect now. */
async function countSpoiledAssets(view: View) {
  const [{ found = 0 } = {}] = await query<{ found?: number }>(
    view,
    sql`SELECT COUNT(*) AS "found" FROM "Asset" WHERE ${isIn(sql`"trouble"`, SPOILING)} AND "kind" <> 'pipeline'`,
  );
  return found;
}

/** The figures of the navigation. */
export async function countWork(view: View) {
  const { count, more } = await countGaps(view, resolveGapScope(view, {}));
  return {
    triage: await countTriage(view),
    data: await countSpoiledAssets(view),
    missingLoads: count + Number(more),
  };
}
export type Work = Awaited<ReturnType<typeof countWork>>;
