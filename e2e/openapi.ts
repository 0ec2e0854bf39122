import { z } from 'zod';

/** How an answer differs from what the OpenAPI document promises for its route. Empty when it does not. */
export function breachesOf({ paths, components }, { method, path, status, json }) {
  const [, methods] = Object.entries(paths)
    .sort(([a], [b]) => a.split('{').length - b.split('{').length)
    .find(([known]) => new RegExp(`^${known.replace(/\{\w+\}/g, '[^/]+')}$`).test(path));
  const promised =
    status >= 400 ? components.responses.Error : methods[method.toLowerCase()].responses[status];
  if (!promised) return [`${method} ${path} answered ${status}, which the document does not list`];
  const schema = promised.content?.['application/json']?.schema;
  const issues = schema && json && z.fromJSONSchema(schema).safeParse(JSON.parse(json)).error?.issues;
  return (issues || []).map((issue) => `${method} ${path}: ${issue.path.join('.')}: ${issue.message}`);
}
