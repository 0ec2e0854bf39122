import { groupBy } from 'es-toolkit';
import { groupInto } from '@/lib/collections';
import type { Mention, Service } from '@/lib/formats/facts';
import { hashOf } from '@/lib/hash';

export type SeenMention = Mention & { key: string; seenAt: Date };

export interface Pipeline {
  id: string;
  name: string;
  workspace: string;
  service: Service;
  itemId: string;
  workspaceId: string;
  resourceId: string;
}

const DEFAULT_WORKSPACE = 'default';

const TRUST: Mention['source'][] = ['list', 'run', 'activity', 'definition', 'log'];

/** A list outranks a log, and then the later sighting wins. Never the order of arrival. */
const byPrecedence = (a: SeenMention, b: SeenMention) =>
  TRUST.indexOf(a.source) - TRUST.indexOf(b.source) ||
  b.seenAt.getTime() - a.seenAt.getTime() ||
  (a.key < b.key ? -1 : 1);

const best = <Field extends keyof Mention>(mentions: SeenMention[], field: Field) =>
  mentions.find((mention) => mention[field])?.[field] ?? '';

const nameKey = (workspace: string, name: string) => JSON.stringify([workspace, name]).toLowerCase();

/**
 * Decides which pipeline each mention means. A Fabric id is one pipeline under every name that it has had,
 * and a name means the id that held it last. Pipelines in different workspaces are never joined.
 */
export function resolvePipelines(all: SeenMention[]): Map<string, Pipeline> {
  const mentions = all.toSorted(byPrecedence);
  const named = mentions.filter(({ workspace }) => workspace);
  const first = (key: (mention: SeenMention) => string) =>
    new Map(named.toReversed().map((mention) => [key(mention), mention.workspace]));
  const spellings = first(({ workspace }) => workspace.toLowerCase());
  const labels = first(({ workspaceId, resourceId }) => workspaceId || resourceId);

  function workspaceOf(group: SeenMention[]): string {
    const id = best(group, 'workspaceId') || best(group, 'resourceId');
    const name = (id && labels.get(id)) || best(group, 'workspace') || id;
    return spellings.get(name.toLowerCase()) ?? name;
  }

  const groups = new Map<string, { workspace: string; mentions: SeenMention[] }>();
  const holders = new Map<string, SeenMention>();
  for (const [key, group] of Object.entries(
    groupBy(
      mentions.filter(({ itemId }) => itemId),
      ({ itemId }) => `item:${itemId}`,
    ),
  )) {
    const workspace = workspaceOf(group) || DEFAULT_WORKSPACE;
    groups.set(key, { workspace, mentions: group });
    for (const mention of group.filter(({ name }) => name)) {
      const holder = holders.get(nameKey(workspace, mention.name));
      if (!holder || byPrecedence(mention, holder) < 0)
        holders.set(nameKey(workspace, mention.name), mention);
    }
  }

  function place(mention: SeenMention, workspace: string) {
    const holder = holders.get(nameKey(workspace, mention.name));
    const key = holder ? `item:${holder.itemId}` : nameKey(workspace, mention.name);
    if (!groups.get(key)?.mentions.push(mention)) groups.set(key, { workspace, mentions: [mention] });
  }

  // A definition or a log that names no workspace goes with the only pipeline of its name. A run never does: it could be a test copy's.
  const isLoose = (mention: SeenMention) =>
    !workspaceOf([mention]) && (mention.source === 'definition' || mention.source === 'log');
  const byName = mentions.filter(({ itemId }) => !itemId);
  for (const mention of byName)
    if (!isLoose(mention)) place(mention, workspaceOf([mention]) || DEFAULT_WORKSPACE);
  const homes = new Map<string, Set<string>>();
  for (const { workspace, mentions: group } of groups.values()) {
    for (const { name } of group)
      homes.set(name.toLowerCase(), (homes.get(name.toLowerCase()) ?? new Set<string>()).add(workspace));
  }
  for (const mention of byName.filter(isLoose)) {
    const [only, another] = (mention.name && homes.get(mention.name.toLowerCase())) || [];
    place(mention, only && !another ? only : DEFAULT_WORKSPACE);
  }

  const neighbours = groupInto(
    named.filter(({ source }) => source !== 'log'),
    ({ workspace }) => workspace.toLowerCase(),
  );
  const resolved = new Map<string, Pipeline>();
  for (const [key, { workspace, mentions: unordered }] of groups) {
    const group = unordered.toSorted(byPrecedence);
    const itemId = best(group, 'itemId');
    const known = group.concat(neighbours.get(workspace.toLowerCase()) ?? []);
    const pipeline: Pipeline = {
      id: hashOf(key).slice(0, 12),
      name:
        best(itemId ? group.filter((mention) => mention.itemId) : group, 'name') ||
        itemId ||
        '(unnamed pipeline)',
      workspace,
      service: best(known, 'service'),
      itemId,
      workspaceId: best(known, 'workspaceId'),
      resourceId: best(known, 'resourceId'),
    };
    for (const mention of group) resolved.set(mention.key, pipeline);
  }
  return resolved;
}
