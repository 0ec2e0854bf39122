import type { Command } from 'commander';
import { NO_STEP } from '@/lib/rules/diagnosis/types';
import { UserError } from '@/lib/base/errors';
import { listReachLines } from '@/lib/features/assets/reach-words';
import { type RunReport, getRun, hasAdvice } from '@/lib/features/run-report/get-run';
import { loadCauses } from '@/lib/features/runs/causes';
import { describeFailedItems } from '@/lib/base/words';
import { ADVICE_LABELS, SAFETY_LABELS } from '@/lib/rules/rerun/rerun-words';
import { ITEM_KIND_WORDS } from '@/lib/rules/facts/item-kinds';
import { withView } from './database';
import { type JsonFlag, type Line, formatDoubts, print } from './output';

function describe(report: RunReport): Line[] {
  const { runId, pipeline, workspace, itemKind, status, verdict, causes, staleInput, reach, rerun } = report;
  const wanted = rerun.advice !== 'none';
  return [
    `${pipeline} (${itemKind === 'pipeline' ? '' : `${ITEM_KIND_WORDS[itemKind].one} in `}${workspace})  ${runId}`,
    `  Verdict: ${verdict}. The service says: ${status ?? 'nothing yet'}.`,
    ...formatDoubts(report.doubts),
    ...report.caveats.map((caveat) => `  ${caveat}`),
    ...causes.flatMap((cause) => [
      `  Cause: ${cause.path.map(({ step }) => step).join(' > ')}${cause.accepted ? ' (accepted)' : ''}`,
      `    ${cause.summary}`,
      describeFailedItems(cause) &&
        `    ${[describeFailedItems(cause), cause.items.join(', ')].filter(Boolean).join(': ')}`,
      cause.runbook && `    Runbook: ${cause.runbook.title}`,
    ]),
    ...report.unreported.map(
      ({ incidentId, kind, state, step, message }) =>
        `  Incident ${incidentId} (${kind}, ${state}): ${step === NO_STEP ? '' : `${step}: `}${message}`,
    ),
    staleInput &&
      `  Stale input: ${staleInput.text}${staleInput.incidents.map(({ id }) => ` See incident ${id}.`).join('')}`,
    ...(reach ? listReachLines(reach) : []).map(({ label, text }) => `  ${label}: ${text}`),
    hasAdvice(report) &&
      `  Advice: ${ADVICE_LABELS[rerun.advice]}.${wanted ? ` ${SAFETY_LABELS[rerun.safety]}.` : ''}`,
    ...[...(hasAdvice(report) ? rerun.reasons : []), ...(wanted ? rerun.safetyReasons : [])].map(
      ({ text }) => `    ${text}`,
    ),
    wanted &&
      rerun.startFrom.runId !== runId &&
      `    Start from ${rerun.startFrom.pipeline}, run ${rerun.startFrom.runId}.`,
    ...[rerun.command?.note, rerun.command?.text, wanted && rerun.portalUrl].map(
      (line) => line && `    ${line}`,
    ),
  ];
}

async function showRuns(runIds: string[], flags: JsonFlag) {
  const runs = await withView((view) => Promise.all(runIds.map((id) => getRun(view, id, loadCauses))));
  const found = runs.filter((run) => run !== null);
  if (found.length || flags.json) print(found, flags, () => found.flatMap(describe));
  const missing = runIds.filter((_, index) => !runs[index]);
  if (missing.length)
    throw new UserError('not-found', `No run with this id has been seen: ${missing.join(', ')}`);
}

export const runCommand = (program: Command) =>
  program
    .command('run')
    .description("show runs' verdicts, causes and rerun advice")
    .argument('<run-id...>')
    .option('--json', 'print JSON')
    .action(showRuns);
