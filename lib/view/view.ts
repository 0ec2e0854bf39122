import { once } from 'es-toolkit';
import { type Day, toDay } from '@/lib/base/days';
import { ELSEWHERE } from '@/lib/base/elsewhere';
import type { Reader, Row } from '@/lib/db';
import { loadAllRows } from '@/lib/db/query';
import { readRevision } from '@/lib/db/revision';
import type { Pipeline } from '@/lib/rules/diagnosis/identity';
import { loadRunDecisions } from '@/lib/store/loaders/decisions';
import type { RunDecisions } from '@/lib/store/loaders/later-runs';
import { freezeDeeply } from './freeze-deeply';
import { type Ownership, type OwnerRule, resolveOwnership } from '@/lib/rules/assets/ownership';
import { listOwnerRules } from './owner-rules';
import { compileRunbooks } from '@/lib/rules/diagnosis/runbook-match';
import { listRunbooks } from '@/lib/store/facts/store-runbooks';
import { type Settings, readSettings } from '@/lib/store/loaders/settings';

async function loadRunbooks(db: Reader) {
  const runbooks = await listRunbooks(db);
  return { runbooks, findRunbook: compileRunbooks(runbooks) };
}
export type Runbooks = Awaited<ReturnType<typeof loadRunbooks>>;

type StoredPipeline = Pipeline & Pick<Row.Pipeline, 'mergedIntoId'>;

/** What every read needs besides the judgements: the clock, and what people have decided. */
export interface View extends Reader {
  now: Date;
  today: Day;
  settings: Settings;
  /** Read at the first call, since most answers need none. */
  loadRunbooks: () => Promise<Runbooks>;
  runDecisions: RunDecisions;
  /** Also those that have been merged into another. */
  pipelines: Map<string, StoredPipeline>;
  /** Read before all else, so nothing in the view is older. */
  revision: number;
  ownerRules: OwnerRule[];
  /** Only in a limited view: see `getWholeView`. */
  openWhole?: () => Promise<View>;
  /** What `perView` has worked out from it. */
  answers: Map<object, Map<string, Promise<unknown>>>;
}

// The tests set this, so that code which changes a shared answer fails there and then.
const FREEZES = !!process.env.FREEZE_SHARED_ANSWERS;

/** Works an answer out once for each view. The arguments must be plain JSON, and nobody may change the answer. */
export function perView<Args extends unknown[], Answer>(
  loadAnswer: (view: View, ...args: Args) => Promise<Answer>,
): typeof loadAnswer {
  const load: typeof loadAnswer = FREEZES ? (...all) => loadAnswer(...all).then(freezeDeeply) : loadAnswer;
  return (view, ...args) => {
    const answers = view.answers.get(load) ?? new Map<string, Promise<unknown>>();
    view.answers.set(load, answers);
    const key = JSON.stringify(args);
    if (!answers.has(key)) answers.set(key, load(view, ...args));
    return answers.get(key) as Promise<Answer>;
  };
}

/** A view serves one request or one round of a job. Open another to see what was written since. */
export async function openView(db: Reader, now: Date): Promise<View> {
  const { client, limit } = db;
  const revision = await readRevision(db);
  const [settings, runDecisions, ownerRules, pipelines] = await Promise.all([
    readSettings(db),
    loadRunDecisions(db, now),
    listOwnerRules(db),
    loadAllRows(db, 'Pipeline') as Promise<StoredPipeline[]>,
  ]);
  return {
    client,
    driver: db.driver,
    limit,
    openWhole: limit && once(() => openView(limit.whole, now)),
    revision,
    now,
    today: toDay(now, settings.timeZone),
    settings,
    loadRunbooks: once(() => loadRunbooks(db)),
    runDecisions,
    ownerRules,
    answers: new Map(),
    pipelines: new Map(pipelines.map((pipeline) => [pipeline.id, pipeline])),
  };
}

/** The view without its limit to workspaces, for answers that hang on them all. Take no name or text from it. */
export const getWholeView = async (view: View) => view.openWhole?.() ?? view;

/** Without those that have been merged into another. */
export const listCurrentPipelines = ({ pipelines }: View) =>
  [...pipelines.values()].filter(({ mergedIntoId }) => !mergedIntoId);

export const getOwnership = (view: View, pipelineId: string): Ownership =>
  resolveOwnership(view.pipelines.get(pipelineId) ?? { name: pipelineId, workspace: '' }, view.ownerRules);

/** The fields by which every row names its pipeline. */
export function getPipelineFields(view: View, pipelineId: string) {
  const unknown = view.limit && pipelineId ? ELSEWHERE.pipeline : pipelineId;
  const { name = unknown, workspace = '', kind = 'pipeline' } = view.pipelines.get(pipelineId) ?? {};
  return { pipelineId, pipeline: name, workspace, itemKind: kind };
}
