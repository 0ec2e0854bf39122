import type { Clock } from '@/lib/base/clock';
import { MINUTE } from '@/lib/base/days';
import { getPath, getText } from '@/lib/base/json';
import type { Db, Row, Tx } from '@/lib/db';
import { loadAllRows } from '@/lib/db/query';
import { ServiceError } from '@/lib/intake/connectors/azure/service-error';
import { SignInError } from '@/lib/intake/connectors/azure/sign-in';
import { createFabricApi, explainFabricControlError } from '@/lib/intake/connectors/fabric/api';
import { fabric } from '@/lib/intake/connectors/fabric/kind';
import { createErrorExplainer, createFactoryApi } from '@/lib/intake/connectors/factory/api';
import { adf, synapse } from '@/lib/intake/connectors/factory/kinds';
import { promptPoll, suppliesWorkspace } from '@/lib/intake/sources/prompt';
import { createScrubber } from '@/lib/intake/sources/scrub';
import { openSourceSettings } from '@/lib/intake/sources/shared-credential';
import type { Pipeline } from '@/lib/rules/diagnosis/identity';
import { cleanId } from '@/lib/rules/values/fields';
import { type View, perView } from '@/lib/view/view';
import { type Claim, type Outcome, claimRequest, recordOutcome } from './requests';

export interface Target {
  pipeline: Pipeline;
  source: Row.Source;
}

const getPlace = ({ resourceId, workspaceId, workspace }: Pipeline) => resourceId || workspaceId || workspace;

const loadSources = perView(async (view: View) =>
  (await loadAllRows(view, 'Source')).sort((a, b) => a.createdAt.getTime() - b.createdAt.getTime()),
);

/** The source through which a pipeline's runs may be started and cancelled, or else why there is none. */
export async function findTarget(view: View, pipelineId: string): Promise<Target | { why: string }> {
  const pipeline = view.pipelines.get(pipelineId);
  if (pipeline?.kind !== 'pipeline')
    return { why: 'Failpath starts only pipelines, so use the portal for this job.' };
  const { service, workspaceId, workspace } = pipeline;
  const sources = (await loadSources(view)).filter(
    (source) =>
      source.kind === service &&
      (suppliesWorkspace(source, getPlace(pipeline)) ||
        (service === 'synapse' && suppliesWorkspace(source, workspace))),
  );
  if (!sources.length || (service === 'fabric' && !(workspaceId && pipeline.itemId)))
    return { why: `To do this from Failpath, an admin must connect ${workspace} as a source.` };
  const source = sources.find(({ settings }) => getPath(settings, 'allowRerun') === true);
  if (!source)
    return {
      why: `To do this from Failpath, an admin must allow reruns for the source "${sources[0]?.name}".`,
    };
  return source.paused ? { why: `The source "${source.name}" is paused.` } : { pipeline, source };
}

/** A run to cancel, or one to start. `options` are Data Factory's and Synapse's, and make it a rerun. */
export type Order =
  { cancel: string } | { options?: Record<string, string>; parameters?: Record<string, unknown> };

async function connect(db: Db, { pipeline, source }: Target, order: Order, clock: Clock) {
  const signal = AbortSignal.timeout(2 * MINUTE);
  if (source.kind === 'fabric') {
    const settings = await openSourceSettings(db, fabric, source);
    const api = createFabricApi({ settings, clock, signal });
    return {
      send: () =>
        'cancel' in order ? api.cancelRun(pipeline, order.cancel) : api.startRun(pipeline, order.parameters),
      explain: (error: unknown) => createScrubber(fabric, settings)(explainFabricControlError(error)),
    };
  }
  const kind = source.kind === 'adf' ? adf : synapse;
  const settings = await openSourceSettings(db, kind, source);
  const api = createFactoryApi({ settings, clock, signal });
  const explain = createErrorExplainer(settings, 'cancel' in order ? 'cancel' : 'rerun');
  return {
    send: async () =>
      'cancel' in order
        ? api.cancelRun(order.cancel)
        : getText(await api.createRun(pipeline.name, order.options, order.parameters), 'runId'),
    explain: (error: unknown) => createScrubber(kind, settings)(explain(error)),
  };
}

async function transmit(
  { send, explain }: Awaited<ReturnType<typeof connect>>,
  order: Order,
): Promise<Outcome> {
  try {
    const newRunId = cleanId((await send()) ?? '') || null;
    if (!newRunId && !('cancel' in order)) throw new Error('The answer held no run id.');
    return { state: 'sent', newRunId, error: null };
  } catch (error) {
    const refused =
      error instanceof SignInError ||
      (error instanceof ServiceError && error.status < 500 && error.status !== 408);
    return { state: refused ? 'refused' : 'unknown', newRunId: null, error: explain(error) };
  }
}

/** Has the source look for a pipeline's runs early. */
export function promptPollOf(db: Db, pipeline: Pipeline, now: Date, runId?: string | null) {
  const workspace = pipeline.service === 'synapse' ? pipeline.workspace : getPlace(pipeline);
  return promptPoll(db, { runId: runId ?? undefined, itemId: pipeline.itemId, workspace }, now);
}

export interface Hooks {
  /** Shares the claim's transaction, and may throw to prevent it. */
  before?(tx: Tx): Promise<unknown>;
  after?(tx: Tx, outcome: Outcome): Promise<unknown>;
}

/** The one way in which Failpath changes anything in a service. */
export async function sendOnce(
  db: Db,
  target: Target,
  order: Order,
  claim: Claim,
  hooks: Hooks,
  clock: Clock,
) {
  const connection = await connect(db, target, order, clock);
  await db.write(async (tx) => {
    await claimRequest(tx, claim);
    await hooks.before?.(tx);
  });
  const outcome = await transmit(connection, order);
  const request = await db.write(async (tx) => {
    await hooks.after?.(tx, outcome);
    return recordOutcome(tx, claim, outcome);
  });
  if (outcome.state !== 'refused') await promptPollOf(db, target.pipeline, clock.now(), outcome.newRunId);
  return request;
}
