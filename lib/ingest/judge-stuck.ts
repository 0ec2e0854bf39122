import { indexBy } from '@/lib/collections';
import type { Tx } from '@/lib/db';
import { rowsWith } from '@/lib/db/query';
import { stuckIn } from '@/lib/diagnosis/stuck';
import { NO_STEP } from '@/lib/diagnosis/types';
import { kindOf } from '@/lib/engine/step-kinds';
import { readSettings } from '@/lib/settings/settings';
import type { Origin } from './pending';
import { longRunningRuns } from './running-runs';
import { storeLapses } from './store-lapses';

/** Finds the runs that are far past their normal duration. */
export async function judgeStuck(tx: Tx, _keys: string[], origin: Origin): Promise<void> {
  const { timeZone } = await readSettings(tx);
  const found = (await longRunningRuns(tx)).flatMap((run) => {
    const lapse = stuckIn(run, timeZone);
    return lapse ? [{ lapse, run: run.row }] : [];
  });
  const stored = await rowsWith(
    tx,
    'Occurrence',
    'runId',
    found.map(({ run }) => run.id),
  );
  const known = indexBy(
    stored.filter(({ kind }) => kind === 'stuck'),
    ({ runId }) => runId,
  );
  const waiting = new Set(found.flatMap(({ run }) => (run.waitedFor && run.parentRunId) || []));

  // A run is reported once, and a parent not at all for waiting on a child that is.
  for (const { lapse, run } of found) {
    const old = known.get(run.id);
    if (
      old
        ? old.step !== lapse.step
        : waiting.has(run.id) && (lapse.step === NO_STEP || kindOf(lapse.stepType) === 'call')
    )
      continue;
    const lapses = [{ ...lapse, failedAt: old?.failedAt ?? lapse.failedAt }];
    await storeLapses(tx, { pipelineId: run.pipelineId, replaced: [], lapses }, timeZone, origin);
  }
}
