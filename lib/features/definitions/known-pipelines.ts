import { groupInto } from '@/lib/base/collections';
import { listVersions } from '@/lib/rules/diagnosis/definition-at';
import { listAllSteps } from '@/lib/rules/definitions/definition';
import type { KnownPipeline } from '@/lib/rules/definitions/what-if-table';
import { toDefinition, loadSightings, loadWirings } from '@/lib/store/loaders/definitions';
import { type View, perView, getPipelineFields, listCurrentPipelines } from '@/lib/view/view';

export interface CurrentPipeline extends KnownPipeline {
  id: string;
  hash: string;
  /** The pipeline that each calling activity starts. */
  calls: Map<string, string>;
}

/** Finds a called pipeline by its Fabric item id, or by its name in the caller's workspace. */
const callResolver = perView(async (view: View) => {
  const keyOf = (workspace: string, name: string) => JSON.stringify([workspace, name]).toLowerCase();
  const ids = new Map<string, string>();
  for (const { id, itemId, workspace, name } of listCurrentPipelines(view)) {
    if (itemId) ids.set(itemId.toLowerCase(), id);
    ids.set(keyOf(workspace, name), id);
  }
  return (callerId: string, reference: string) =>
    ids.get(reference.toLowerCase()) ??
    ids.get(keyOf(getPipelineFields(view, callerId).workspace, reference));
});

/** Git holds a Fabric call under an id that no API knows, but recent runs show whom it starts. */
async function calledLately({ client }: View, pipelineId: string): Promise<Map<string | null, string>> {
  const recent = await client.judgedRun.findMany({
    where: { pipelineId },
    orderBy: { startedAt: 'desc' },
    take: 10,
    select: { id: true },
  });
  const children = await client.judgedRun.findMany({
    where: { parentRunId: { in: recent.map(({ id }) => id) } },
    orderBy: { startedAt: 'asc' },
    select: { callerStep: true, pipelineId: true },
  });
  return new Map(children.map((child) => [child.callerStep, child.pipelineId]));
}

/** The newest definitions of some pipelines and of all that they call. */
export async function loadCurrentPipelines(
  view: View,
  pipelineIds: string[],
): Promise<Map<string, CurrentPipeline>> {
  const resolve = await callResolver(view);
  const known = new Map<string, CurrentPipeline>();
  const asked = new Set(pipelineIds);
  for (let wanted = pipelineIds; wanted.length;) {
    const sightings = groupInto(await loadSightings(view, wanted), ({ pipelineId }) => pipelineId);
    const newest = [...sightings.values()].flatMap((seen) => listVersions(seen).slice(-1));
    const wirings = await loadWirings(
      view,
      newest.map(({ hash }) => hash),
    );
    wanted = [];
    for (const { pipelineId: id, hash } of newest) {
      const definition = toDefinition(wirings.get(hash) ?? new Map());
      const calls = new Map<string, string>();
      let lately: Map<string | null, string> | undefined;
      for (const { name, call } of listAllSteps(definition.steps)) {
        const child =
          call && (resolve(id, call.pipeline) ?? (lately ??= await calledLately(view, id)).get(name));
        if (!child) continue;
        calls.set(name, child);
        if (!asked.has(child)) wanted.push(child);
        asked.add(child);
      }
      const childOf: KnownPipeline['childOf'] = ({ name }) => known.get(calls.get(name) ?? '');
      known.set(id, { id, hash, name: getPipelineFields(view, id).pipeline, definition, calls, childOf });
    }
  }
  return known;
}
