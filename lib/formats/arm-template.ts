import { type JsonObject, dig, isObject, textAt } from '@/lib/json';
import { evaluateArm } from './arm-expression';
import type { JsonPath } from './json-positions';

export const isArmTemplate = (record: JsonObject) =>
  !!dig(record, 'resources') && /deploymentTemplate/i.test(textAt(record, '$schema') || 'deploymentTemplate');

function withNamesResolved(value: unknown, template: unknown): unknown {
  if (Array.isArray(value)) return value.map((inner) => withNamesResolved(inner, template));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [
      key,
      key === 'referenceName' && typeof inner === 'string'
        ? evaluateArm(inner, template)
        : withNamesResolved(inner, template),
    ]),
  );
}

type ResourceType = 'pipelines' | 'triggers';

/** The resources of one type in a template and its nested deployments, each shaped like its Git file, with its place. */
export function placedArmResources(
  template: unknown,
  type: ResourceType,
  holder = template,
  above: JsonPath = [],
): { record: JsonObject; path: JsonPath }[] {
  const resources = dig(holder, 'resources');
  // Bicep writes them as an object.
  const entries =
    Array.isArray(resources) || isObject(resources) ? Object.entries(resources as JsonObject) : [];
  return entries.flatMap(([key, resource]) => {
    const path = [...above, 'resources', key];
    const nested = dig(resource, 'properties', 'template');
    if (nested) return placedArmResources(nested, type, nested, [...path, 'properties', 'template']);
    if (textAt(resource, 'type').toLowerCase().split('/').at(-1) !== type)
      return placedArmResources(template, type, resource, path);
    const name = evaluateArm(textAt(resource, 'name'), template).split('/').at(-1);
    return [{ record: { name, properties: withNamesResolved(dig(resource, 'properties'), template) }, path }];
  });
}

export const armResources = (template: unknown, type: ResourceType) =>
  placedArmResources(template, type).map(({ record }) => record);
