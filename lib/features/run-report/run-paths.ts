import { uniqBy } from 'es-toolkit';
import { UserError } from '@/lib/base/errors';
import { groupInto, indexBy } from '@/lib/base/collections';
import { type Drawing, drawRun } from '@/lib/rules/diagnosis/drawing';
import type { StepRows, StepSeen } from '@/lib/rules/diagnosis/step-rows';
import { loadRowsWith } from '@/lib/db/query';
import { Layout } from '@/lib/rules/diagnosis/layout';
import type { Verdict } from '@/lib/rules/diagnosis/types';
import type { Wiring } from '@/lib/rules/definitions/wiring';
import type { Attempt } from '@/lib/rules/facts/facts';
import type { State } from '@/lib/rules/facts/status';
import { toDefinition, loadWirings } from '@/lib/store/loaders/definitions';
import type { RunReport } from './get-run';
import { type JudgedRun, findJudgedRuns, loadJudgedRuns } from '@/lib/features/runs/judged-runs';
import { type View, getPipelineFields } from '@/lib/view/view';
import { findChangeBeforeIncident } from '@/lib/features/definitions/definition-changes';
import { explainRun } from './explain';
import { getStepStates } from './step-states';

export type RerunMark = 'kept' | 'repeated' | 'new';

export interface StepMark extends StepSeen {
  /** Whether it is a cause, or on the way to one. */
  onPath: boolean;
  rerun: RerunMark | null;
  /** The worst of the runs that it started. */
  child: { runId: string; verdict: Verdict; of: number } | null;
}

const WORST_FIRST: Verdict[] = ['failed', 'swallowed'];

/** The guidance is for the run to start from, which may be a parent; a child's steps then repeat in full or not at all. */
function rerunMarkOf(
  name: string,
  { state }: StepSeen,
  { rerun, runId, pipeline }: RunReport,
  wiring: Wiring,
): RerunMark | null {
  if (rerun.advice === 'none' || rerun.advice === 'wait') return null;
  if (rerun.repeated.some((one) => one.pipeline === pipeline && one.step === name)) return 'repeated';
  if (rerun.startFrom.runId !== runId) return null;
  if (rerun.kept.includes(name)) return 'kept';
  if (rerun.firstTime.includes(name)) return 'new';
  // A call that repeats is listed as its child's steps.
  const wired = wiring.get(name);
  return wired?.step.call && !wired.guards.length && (state === 'failed' || state === 'succeeded')
    ? 'repeated'
    : null;
}

async function graphOf(view: View, run: JudgedRun, report: RunReport, rows: StepRows[], wiring: Wiring) {
  const { steps } = toDefinition(wiring);
  const { causes } = report;
  const blamed = new Set(causes.filter(({ runId }) => runId === run.id).map(({ step }) => step));
  const known = {
    state: run.state as State,
    complete: run.complete,
    isRerun: run.groupId !== run.id,
    rows: indexBy(rows, ({ step }) => step),
  };
  const { seen, outcomes } = getStepStates(steps, { ...known, blamed });
  const onPath = new Set(
    causes.flatMap(({ path }) => path.filter(({ runId }) => runId === run.id).map(({ step }) => step)),
  );
  const children = groupInto(
    await findJudgedRuns(view, {
      where: { parentRunId: run.id, countsInParent: true },
      orderBy: { startedAt: 'asc' },
    }),
    ({ callerStep }) => callerStep,
  );
  const marks = [...seen].map(([name, step]): [string, StepMark] => {
    const started = children.get(name) ?? [];
    const worst =
      WORST_FIRST.map((verdict) => started.find((one) => one.verdict === verdict)).find(Boolean) ??
      started[0];
    const child = worst ? { runId: worst.id, verdict: worst.verdict, of: started.length } : null;
    return [
      name,
      { ...step, onPath: onPath.has(name), rerun: rerunMarkOf(name, step, report, wiring), child },
    ];
  });
  const story = {
    ...known,
    runId: run.id,
    verdict: run.verdict,
    causes,
    steps,
    wiring,
    seen,
    outcomes,
  };
  return { steps, marks: Object.fromEntries(marks), ...explainRun(story) };
}

/** A large run was drawn when it was judged. */
async function loadDrawing(view: View, run: JudgedRun, wiring: Wiring | null): Promise<Drawing> {
  const [stored] = await loadRowsWith(view, 'RunDrawing', 'runId', [run.id]);
  if (stored) return stored.content as unknown as Drawing;
  return drawRun(
    new Layout((await loadRowsWith(view, 'Attempt', 'runId', [run.id])) as Attempt[], wiring),
    run,
  );
}

/** A run as a graph and a timeline, with why it has its colour. Without a definition there is only the timeline. */
export async function getRunPaths(view: View, report: RunReport) {
  const [run] = await loadJudgedRuns(view, [report.runId]);
  if (!run) throw new UserError('not-found', `Run ${report.runId} has not been seen.`);
  const hash = run.definitionHash ?? '';
  const wiring = (await loadWirings(view, hash ? [hash] : [])).get(hash) ?? null;
  const { steps, timeline } = await loadDrawing(view, run, wiring);
  const live = uniqBy(
    report.causes.filter(({ accepted }) => !accepted),
    ({ incidentId }) => incidentId,
  ).slice(0, 3);
  const changes = await Promise.all(
    live.map(({ incidentId, pipelineId }) => findChangeBeforeIncident(view, incidentId, pipelineId)),
  );
  const change = changes.find(Boolean);
  return {
    graph: wiring && (await graphOf(view, run, report, steps, wiring)),
    timeline,
    change: change ? { ...change, ...getPipelineFields(view, change.pipelineId) } : null,
  };
}
export type RunPaths = Awaited<ReturnType<typeof getRunPaths>>;
