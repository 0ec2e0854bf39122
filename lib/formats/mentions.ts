import { type JsonObject, textAt } from '@/lib/json';
import type { Mention, Service } from './facts';
import { nameOf } from './fields';

const RESOURCE =
  /^\/subscriptions\/[^/\p{C}]{1,200}\/resourcegroups\/[^/\p{C}]{1,200}\/providers\/microsoft\.(datafactory\/factories|synapse\/workspaces|trident\/workspaces)\/([^/\p{C}]{1,200})/u;

export const mention = (source: Mention['source'], known: Partial<Mention>): Mention => ({
  source,
  service: known.service ?? '',
  workspace: known.workspace ?? '',
  workspaceId: known.workspaceId ?? '',
  resourceId: known.resourceId ?? '',
  itemId: known.itemId ?? '',
  name: known.name ?? '',
});

/** A run's workspace: from its resource path or, in PowerShell's output, by name. */
export function placeOf(record: JsonObject, given: string | undefined): Partial<Mention> {
  const [factory, synapse] = [textAt(record, 'DataFactoryName'), textAt(record, 'WorkspaceName')];
  if (!factory && !synapse) return workspaceOf(textAt(record, 'id'), given);
  return { service: factory ? 'adf' : 'synapse', workspace: given || nameOf(factory || synapse) };
}

/** What an Azure resource path says of the workspace. A name that the person gave comes first. */
export function workspaceOf(path: string, given: string | undefined): Partial<Mention> {
  const [resourceId, provider, name] = RESOURCE.exec(path.toLowerCase()) ?? [];
  if (!provider) return { workspace: given };
  if (provider.startsWith('trident')) return { service: 'fabric', workspace: given, workspaceId: name };
  const service: Service = provider.startsWith('synapse') ? 'synapse' : 'adf';
  return { service, workspace: given || name, resourceId };
}
