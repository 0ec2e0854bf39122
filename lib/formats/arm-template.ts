import { type JsonObject, dig, isObject, textAt } from '@/lib/json';
import { evaluateArm } from './arm-expression';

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

/** The resources of one type in a template and its nested deployments, each shaped like its Git file. */
export function armResources(
  template: unknown,
  type: 'pipelines' | 'triggers',
  holder = template,
): JsonObject[] {
  const resources = dig(holder, 'resources');
  const list: unknown[] = Array.isArray(resources)
    ? resources
    : isObject(resources)
      ? Object.values(resources)
      : [];
  return list.flatMap((resource) => {
    const nested = dig(resource, 'properties', 'template');
    if (nested) return armResources(nested, type);
    if (textAt(resource, 'type').toLowerCase().split('/').at(-1) !== type)
      return armResources(template, type, resource);
    const name = evaluateArm(textAt(resource, 'name'), template).split('/').at(-1);
    return [{ name, properties: withNamesResolved(dig(resource, 'properties'), template) }];
  });
}
