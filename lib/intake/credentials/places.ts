import { z } from 'zod';
import { getText, listAt } from '@/lib/base/json';
import type { Row } from '@/lib/db';
import { suppliesWorkspace } from '@/lib/intake/sources/prompt';
import { readCredentialName } from '@/lib/intake/sources/shared-credential';
import { isGuid } from '@/lib/rules/values/fields';

const RESOURCE_ID =
  /^\/subscriptions\/([^/]+)\/resourceGroups\/([^/]+)\/providers\/Microsoft\.(DataFactory\/factories|Synapse\/workspaces)\/([^/]+)$/i;

/** A factory, a Synapse workspace or a Fabric workspace. */
export const Place = z.object({
  kind: z.enum(['adf', 'synapse', 'fabric']),
  id: z.string().describe('An Azure resource ID, or a Fabric workspace’s ID.'),
  name: z.string(),
  subscriptionId: z.string().nullable(),
  resourceGroup: z.string().nullable(),
});
export type Place = z.infer<typeof Place>;

/** Null for an ID that is of none of the three. Only a Fabric workspace's ID does not hold its name. */
export function readPlace(id: string, name = id): Place | null {
  if (isGuid(id))
    return { kind: 'fabric', id: id.toLowerCase(), name, subscriptionId: null, resourceGroup: null };
  const [, subscriptionId, resourceGroup, type, resource] = RESOURCE_ID.exec(id) ?? [];
  if (!subscriptionId || !resourceGroup || !type || !resource) return null;
  return {
    kind: /^Synapse/i.test(type) ? 'synapse' : 'adf',
    id,
    name: resource,
    subscriptionId,
    resourceGroup,
  };
}

const isSameText = (one: unknown, other: unknown) =>
  String(one).toLowerCase() === String(other).toLowerCase();

/** The source that already reads a place. `credential` names one that can see it. */
export const findSourceOf = (sources: Row.Source[], { kind, id, name }: Place, credential: string) =>
  sources.find((source) => {
    const { settings } = source;
    if (source.kind !== kind) return false;
    // The names of factories, and those of Synapse workspaces, are unique in all Azure.
    if (kind !== 'fabric')
      return isSameText(getText(settings, kind === 'adf' ? 'factory' : 'workspace'), name);
    const wanted = listAt(settings, 'workspaces');
    return (
      suppliesWorkspace(source, id) ||
      (wanted.length
        ? wanted.some((one) => isSameText(one, id) || isSameText(one, name))
        : readCredentialName(settings) === credential)
    );
  });
