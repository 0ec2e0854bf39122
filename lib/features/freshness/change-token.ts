import { MINUTE } from '@/lib/base/days';
import { sql } from '@/lib/db';
import { whole } from '@/lib/db/limit-statement';
import { query } from '@/lib/db/query';
import { type View, perView } from '@/lib/view/view';
import { getFreshness } from './freshness';

/** Changes whenever an open page may be out of date: new data, a decision, or five minutes gone by. */
export const getChangeToken = perView(async (view: View): Promise<string> => {
  const { state, newestAt } = await getFreshness(view);
  const [latest] = await query<{ event: number | null; decision: number | null }>(
    view,
    sql`SELECT (SELECT MAX("id") FROM "IncidentEvent") AS "event", (SELECT MAX("id") FROM ${whole('AuditEntry')}) AS "decision"`,
  );
  const tick = Math.floor(view.now.getTime() / (5 * MINUTE));
  return [state, newestAt?.getTime(), latest?.event, latest?.decision, tick].join('/');
});
