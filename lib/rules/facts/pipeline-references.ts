import { type JsonObject, getText } from '@/lib/base/json';
import type { Fact, PipelineReference, Service } from './facts';
import { type ItemKind, isJobKind } from './item-kinds';
import { cleanName } from '@/lib/rules/values/fields';

const RESOURCE =
  /^\/subscriptions\/[^/\p{C}]{1,200}\/resourcegroups\/[^/\p{C}]{1,200}\/providers\/microsoft\.(datafactory\/factories|synapse\/workspaces|trident\/workspaces)\/([^/\p{C}]{1,200})/u;

export const makePipelineReference = (
  source: PipelineReference['source'],
  known: Partial<Omit<PipelineReference, 'kind'>> & { kind?: ItemKind },
): PipelineReference => ({
  source,
  service: known.service ?? '',
  workspace: known.workspace ?? '',
  workspaceId: known.workspaceId ?? '',
  resourceId: known.resourceId ?? '',
  itemId: known.itemId ?? '',
  name: known.name ?? '',
  // Left out for a pipeline, since stored references are known by their hash.
  ...(isJobKind(known.kind) && { kind: known.kind }),
});

/** A run's workspace: from its resource path or, in PowerShell's output, by name. */
export function readRunWorkspace(record: JsonObject, given: string | undefined): Partial<PipelineReference> {
  const [factory, synapse] = [getText(record, 'DataFactoryName'), getText(record, 'WorkspaceName')];
  if (!factory && !synapse) return readWorkspace(getText(record, 'id'), given);
  return { service: factory ? 'adf' : 'synapse', workspace: given || cleanName(factory || synapse) };
}

/** What an Azure resource path says of the workspace. A name that the person gave comes first. */
export function readWorkspace(path: string, given: string | undefined): Partial<PipelineReference> {
  const [resourceId, provider, name] = RESOURCE.exec(path.toLowerCase()) ?? [];
  if (!provider) return { workspace: given };
  if (provider.startsWith('trident')) return { service: 'fabric', workspace: given, workspaceId: name };
  const service: Service = provider.startsWith('synapse') ? 'synapse' : 'adf';
  return { service, workspace: given || name, resourceId };
}

/** A run's rows come together and name its pipeline alike, so all but the first say nothing new. */
export function repeatsReference(fact: Fact, previous: Fact | undefined): boolean {
  if (fact.kind !== 'attempt' || previous?.kind !== 'attempt') return false;
  if (fact.attempt.runId !== previous.attempt.runId) return false;
  if (fact.reference === previous.reference) return true;
  const parts = Object.keys(fact.reference) as (keyof PipelineReference)[];
  return parts.every((part) => fact.reference[part] === previous.reference[part]);
}
