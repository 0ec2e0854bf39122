import { z } from 'zod';
import { RIGHTS, type Right, needsEveryWorkspace } from '@/lib/auth/rights';
import { version } from '../../package.json';
import { ErrorReply } from './error-reply';
import type { Operation } from './route';

function jsonSchema(schema: z.ZodType) {
  const json = z.toJSONSchema(schema, {
    // As input, so that objects stay open to fields that a later version adds.
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema: target }) {
      if (zodSchema._zod.def.type === 'date') Object.assign(target, { type: 'string', format: 'date-time' });
    },
  });
  delete json.$schema;
  return json;
}

const asJson = (schema: z.ZodType) => ({ 'application/json': { schema: jsonSchema(schema) } });

const describeRight = (right: Right) =>
  `Roles: ${RIGHTS[right].join(', ')}.${needsEveryWorkspace(right) ? ' Not for anyone who is limited to workspaces.' : ''}`;

function describe(path: string, method: string, { right, summary, input, reply, produces }: Operation) {
  const query = method === 'get' && input ? jsonSchema(input) : null;
  const content = { ...(reply && asJson(reply)), ...(produces && { [produces]: {} }) };
  return {
    summary,
    ...(right === 'public' ? { security: [] } : { description: describeRight(right) }),
    parameters: [
      ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
        name,
        in: 'path',
        required: true,
        schema: { type: 'string' },
      })),
      ...Object.entries(query?.properties ?? {}).map(([name, schema]) => ({
        name,
        in: 'query',
        required: !!query?.required?.includes(name),
        schema,
      })),
    ],
    ...(method !== 'get' && input && { requestBody: { content: asJson(input) } }),
    responses: {
      ...(reply || produces
        ? { 200: { description: 'The answer.', content } }
        : { 204: { description: 'Done.' } }),
      default: { $ref: '#/components/responses/Error' },
    },
  };
}

/** `routes` maps each path, such as `/api/v1/runs/[id]`, to what its route file exports. */
export function buildOpenApiDocument(
  routes: [path: string, exported: Record<string, { operation?: Operation }>][],
) {
  const paths = routes.map(([folder, exported]) => {
    const path = folder.replace(/\[(\w+)\]/g, '{$1}');
    const methods = Object.entries(exported).flatMap(([name, { operation }]) =>
      operation ? [[name.toLowerCase(), describe(path, name.toLowerCase(), operation)] as const] : [],
    );
    return [path, Object.fromEntries(methods)] as const;
  });
  return {
    openapi: '3.1.0',
    info: { title: 'Failpath', version },
    security: [{ token: [] }],
    paths: Object.fromEntries(paths),
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: { Error: { description: 'What went wrong.', content: asJson(ErrorReply) } },
    },
  };
}
