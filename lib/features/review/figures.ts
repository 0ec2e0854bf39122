import { mean } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import { type Day, listDays, formatDay } from '@/lib/base/days';
import { sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { hasOnlyAcceptedCauses } from '@/lib/store/loaders/later-runs';
import {
  type Counts,
  countFinished,
  isUnrecovered,
  computeRate,
  isRunInScope,
} from '@/lib/features/runs/rates';
import { type Scope, isInScope } from '@/lib/view/scope';
import type { View } from '@/lib/view/view';

/** One pipeline's runs on one day. Every figure in the review is a sum of these, so its totals agree. */
export interface Cell extends Counts {
  pipelineId: string;
  day: Day;
  accepted: number;
  unrecovered: number;
}

export async function loadCells(view: View, scope: Scope): Promise<Cell[]> {
  const cells = await query<Cell>(
    view,
    sql`SELECT d."pipelineId", d."day", d."clean", d."retried", d."unchecked", d."swallowed", d."failed", d."cancelled",
          0 AS "accepted", 0 AS "unrecovered"
        FROM "PipelineDay" d WHERE ${isInScope('d', scope)}`,
  );
  const decided = await query<Pick<Cell, 'pipelineId' | 'day' | 'accepted' | 'unrecovered'>>(
    view,
    sql`SELECT r."pipelineId", r."day",
          COUNT(*) FILTER (WHERE r."verdict" = 'swallowed' AND ${hasOnlyAcceptedCauses('r', view.runDecisions)}) AS "accepted",
          COUNT(*) FILTER (WHERE ${isUnrecovered(view)}) AS "unrecovered"
        FROM "JudgedRun" r WHERE r."verdict" IN ('failed', 'swallowed') AND ${isRunInScope(scope)}
        GROUP BY r."pipelineId", r."day"`,
  );
  const keyOf = ({ pipelineId, day }: Pick<Cell, 'pipelineId' | 'day'>) => `${pipelineId}/${day}`;
  const byKey = new Map(decided.map((row) => [keyOf(row), row]));
  for (const cell of cells) if (cell.failed || cell.swallowed) Object.assign(cell, byKey.get(keyOf(cell)));
  return cells;
}

const failuresOf = ({ failed, swallowed, accepted }: Pick<Cell, 'failed' | 'swallowed' | 'accepted'>) =>
  failed + swallowed - accepted;

/** Each field by its name, which is several times faster than a loop over the names. */
function addUp(cells: Cell[]) {
  const sum = {
    clean: 0,
    retried: 0,
    unchecked: 0,
    swallowed: 0,
    failed: 0,
    cancelled: 0,
    accepted: 0,
    unrecovered: 0,
    finished: 0,
    failures: 0,
  };
  for (const cell of cells) {
    sum.clean += cell.clean;
    sum.retried += cell.retried;
    sum.unchecked += cell.unchecked;
    sum.swallowed += cell.swallowed;
    sum.failed += cell.failed;
    sum.cancelled += cell.cancelled;
    sum.accepted += cell.accepted;
    sum.unrecovered += cell.unrecovered;
  }
  return Object.assign(sum, { finished: countFinished(sum), failures: failuresOf(sum) });
}

export function getReviewFigures(cells: Cell[]) {
  const runs = addUp(cells);
  const pipelineRates = [...groupInto(cells, ({ pipelineId }) => pipelineId).values()]
    .map(addUp)
    .filter(({ finished }) => finished)
    .map(({ failures, finished }) => failures / finished);
  return {
    runs,
    rates: {
      reported: computeRate(runs.failed, runs.finished),
      true: computeRate(runs.failures, runs.finished),
      unrecovered: computeRate(runs.unrecovered, runs.finished),
      // Each pipeline counts once, so that a five-minute job weighs no more than a nightly one.
      perPipeline: pipelineRates.length ? mean(pipelineRates) : null,
    },
    pipelines: pipelineRates.length,
    badDays: new Set(cells.filter((cell) => failuresOf(cell) > 0).map(({ day }) => day)).size,
  };
}
export type Figures = ReturnType<typeof getReviewFigures>;

/** Both periods side by side for each value of a key. The worst leads, by a measure that run counts do not sway. */
export function comparePeriodsBy(current: Cell[], previous: Cell[], keyOf: (pipelineId: string) => string) {
  const keys = new Map(
    [...new Set([...current, ...previous].map((cell) => cell.pipelineId))].map((id) => [id, keyOf(id)]),
  );
  const group = (cells: Cell[]) => groupInto(cells, ({ pipelineId }) => keys.get(pipelineId));
  const [now, before] = [group(current), group(previous)];
  return [...new Set(keys.values())]
    .map((key) => ({
      key,
      current: getReviewFigures(now.get(key) ?? []),
      previous: getReviewFigures(before.get(key) ?? []),
    }))
    .sort(
      (a, b) =>
        (b.current.rates.perPipeline ?? -1) - (a.current.rates.perPipeline ?? -1) ||
        b.current.badDays - a.current.badDays ||
        a.key.localeCompare(b.key, 'en'),
    );
}

export function getReviewTrend(cells: Cell[], from: Day, to: Day) {
  const byDay = groupInto(cells, ({ day }) => day);
  return listDays(from, to).map((day) => {
    const { runs, rates } = getReviewFigures(byDay.get(day) ?? []);
    return { day: formatDay(day), finished: runs.finished, failures: runs.failures, ...rates };
  });
}
