import { type Row, sql } from '@/lib/db';
import { isOfOwnIncident, whole } from '@/lib/db/limit-statement';
import { inChunks, isIn, query } from '@/lib/db/query';
import { PASSABLE_KINDS } from '@/lib/rules/diagnosis/states';
import { writeOutageTitle } from '@/lib/rules/outages/shared-thing';
import { isAccepted, lacksRecovery, selectClosing } from '@/lib/store/loaders/later-runs';
import type { View } from '@/lib/view/view';
import { HOLDS, loadChoices } from './holders';
import { type Outage, describeOutages, loadThings } from './list-outages';
import type { Outline } from './outlines';
import { loadRecoveryRuns } from './recovery-runs';

/** What the row of an outage shows. Its `members` may be those of an outline. */
export type Brief = Pick<
  Outage,
  'id' | 'title' | 'state' | 'firstAt' | 'lastAt' | 'recoveredAt' | 'pipelineIds' | 'members'
> & { missingLoads: number };

export const toBrief = (outage: Outage): Brief => ({
  ...outage,
  missingLoads: outage.members.filter(({ state }) => state === 'passed-later').length,
});

/** Counting stops just past this, since each member has to be checked for a rerun. */
export const MOST_COUNTED = 99;

/** The members that are `passed-later`, counted without reading them. */
async function countMissingLoads(view: View, outages: Row.Outage[]): Promise<Map<number, number>> {
  const { runDecisions, now } = view;
  const rows = await inChunks(
    outages.map(({ id }) => id),
    (ids) =>
      query<{ id: number; found: number }>(
        view,
        sql`SELECT g."id", (SELECT COUNT(*) FROM (SELECT 1 FROM ${whole('Occurrence')} o
            WHERE ${HOLDS} AND ${isIn(sql`o."kind" || ''`, PASSABLE_KINDS)} AND ${isOfOwnIncident(view, 'o')}
              AND (o."passStartedAt" IS NOT NULL OR ${selectClosing('pass', 'o', now)} IS NOT NULL) AND ${lacksRecovery('o', runDecisions)}
              AND NOT EXISTS (SELECT 1 FROM "MadeUpGap" m WHERE m."runId" = o."runId" AND m."step" = o."step" AND m."occurrenceId" IN (o."id", ''))
              AND NOT (${isAccepted(sql`o."incidentId"`, runDecisions)})
              AND NOT EXISTS (SELECT 1 FROM "IncidentDecision" d WHERE d."incidentId" = o."incidentId" AND d."state" = 'resolved'
                AND d."withdrawnAt" IS NULL AND d."coversUntil" >= o."failedAt")
            LIMIT ${MOST_COUNTED + 1}) missing) AS "found" FROM "Outage" g WHERE ${isIn(sql`g."id"`, ids)}`,
      ),
  );
  return new Map(rows.map(({ id, found }) => [id, found]));
}

/** An outage is read in full only once all its members are closed, or while people steer it. */
export async function loadBriefs(
  view: View,
  outlines: (Outline & Pick<Outage, 'pipelineIds'>)[],
): Promise<Brief[]> {
  const steered = new Set([
    ...(await loadChoices(view)).map(({ outageId }) => outageId),
    ...(await loadRecoveryRuns(view)).outageIds,
  ]);
  const isPlain = ({ id, members }: Outline) => !steered.has(id) && members.some(({ isOpen }) => isOpen);
  const plain = outlines.filter(isPlain);
  const missing = await countMissingLoads(view, plain);
  const things = await loadThings(view, plain);
  const others = outlines.filter((outline) => !isPlain(outline));
  const briefs = (await describeOutages(view, others)).map(toBrief);
  for (const outline of plain) {
    const { id, firstAt, lastAt, members, pipelineIds } = outline;
    const thing = things.get(id);
    if (!thing) continue;
    const [title, missingLoads] = [writeOutageTitle(thing, pipelineIds.length), missing.get(id) ?? 0];
    briefs.push({
      id,
      title,
      state: 'open',
      firstAt,
      lastAt,
      recoveredAt: null,
      pipelineIds,
      members,
      missingLoads,
    });
  }
  return briefs;
}
