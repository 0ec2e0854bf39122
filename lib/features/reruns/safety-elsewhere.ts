// Hiding a part of what a rerun repeats must not make it look safer.
import { sql } from '@/lib/db';
import { whole } from '@/lib/db/limit-statement';
import { inChunks, isIn, query } from '@/lib/db/query';
import type { PlanRun } from '@/lib/rules/rerun/repeating-steps';
import type { Safety, planRerun } from '@/lib/rules/rerun/rerun-plan';
import type { View } from '@/lib/view/view';

type Plan = ReturnType<typeof planRerun>;

const listRunIds = ({ id, children, otherTries }: PlanRun): string[] => [
  id,
  ...[...children.map(({ run }) => run), ...otherTries].flatMap(listRunIds),
];

/** Whether a run's parent, or a child of any run in its plan, is outside the view's limit to workspaces. */
export async function hasRelativesElsewhere(view: View, run: PlanRun): Promise<boolean> {
  if (!view.limit) return false;
  if (run.lacksParent) return true;
  const hidden = await inChunks(listRunIds(run), (ids) =>
    query(
      view,
      sql`SELECT c."id" FROM ${whole('JudgedRun')} c WHERE ${isIn(sql`c."parentRunId"`, ids)}
            AND NOT EXISTS (SELECT 1 FROM "JudgedRun" r WHERE r."id" = c."id") LIMIT 1`,
    ),
  );
  return hidden.length > 0;
}

const WARNINGS = {
  risky: 'A workspace that you cannot see makes a rerun risky. Ask its team or an admin.',
  unknown: 'A rerun involves a workspace that you cannot see, and is not known to be safe there.',
};

/** A plan made from one's own workspaces, no safer than the one made from them all. */
export function holdToWholeSafety(own: Plan, safety: Safety): Plan {
  if (safety === 'safe' || safety === own.safety || own.safety === 'risky') return own;
  return { ...own, safety, safetyReasons: [{ text: WARNINGS[safety] }] };
}
