import { groupInto } from '@/lib/base/collections';
import type { Advice } from '@/lib/rules/rerun/advice';
import type { Safety } from '@/lib/rules/rerun/rerun-plan';
import type { View } from '@/lib/view/view';
import { adviseRuns } from './advise';
import { loadTellingCauses } from '@/lib/features/runs/telling-causes';
import { planRerunFrom } from './guidance';
import { loadJudgedRuns } from '@/lib/features/runs/judged-runs';

/** Advice is never shown without its safety, which is null only when no rerun is needed. */
export interface AdviceWithSafety {
  advice: Advice;
  safety: Safety | null;
}

/** For a list: the advice and safety that the page of each run gives, for those that have a cause of their own. */
export async function loadAdviceByRun(view: View, runIds: string[]) {
  const runs = await loadJudgedRuns(view, runIds);
  const causes = await loadTellingCauses(
    view,
    runs.map(({ id }) => id),
  );
  const advised = await adviseRuns(view, runs, causes);
  const causesOf = groupInto(causes, ({ seenFrom }) => seenFrom);
  const adviceByRun = new Map<string, AdviceWithSafety>();
  for (const run of runs) {
    const seen = causesOf.get(run.id) ?? [];
    const { advice, start = run } = advised.get(run.id) ?? {};
    if (!advice || !seen.some(({ runId }) => runId === run.id)) continue;
    const safety = advice === 'none' ? null : (await planRerunFrom(view, run, start, seen)).plan.safety;
    adviceByRun.set(run.id, { advice, safety });
  }
  return adviceByRun;
}
