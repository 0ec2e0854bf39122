import { pipelineParameter } from './control-table';
import { logTable } from './failure-log';
import { historyTable } from './history-table';
import { likelyColumns, recogniseLog } from './log-shapes';
import { isMadeFor, missingColumns } from './mapping';
import type { ReadOptions } from './options';
import { Ranks } from './ranks';
import { runbookTable } from './runbook-table';
import { type Table, layoutTable } from './table-layout';

/**
 * Decides what a table is from its header. A mapping that was made for this very header always applies.
 * Any other leaves run history, runbooks and control tables alone, so that it can be given for a whole folder.
 */
export function openTable(header: string[], options: ReadOptions, ranks = new Ranks()): Table | null {
  const { mapping, saved = [] } = options;
  const given =
    mapping && !missingColumns(mapping, header).length && logTable('mapped-log', mapping, header, ranks);
  if (given && isMadeFor(mapping, header)) return given;
  const kept = !given && saved.find((candidate) => isMadeFor(candidate.mapping, header));
  if (kept) return logTable(`mapped-log (${kept.name})`, kept.mapping, header, ranks);

  const { runId, time } = likelyColumns(header);
  const other =
    historyTable(header) ??
    layoutTable(pipelineParameter, header, options) ??
    (runId || (time && given) ? null : layoutTable(runbookTable, header, options));
  if (other || mapping) return other ?? (given || null);
  const shape = recogniseLog(header);
  return shape && logTable(shape.name, shape.mapping, header, ranks);
}
