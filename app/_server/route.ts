import type { z } from 'zod';
import type { Actor, Right } from '@/lib/auth/rights';
import type { Db } from '@/lib/db';
import { validate } from '@/lib/base/validate';
import { type View, openView } from '@/lib/view/view';
import { replyWithError } from './error-reply';
import { readQuery, readJson, refuseCrossSite } from './request';
import { requireRight, identifyVisit } from './visit';

/** What a route declares. The wrapper enforces it, and the OpenAPI document is made from it. */
export interface Operation<Access = Right | 'public', Input = z.ZodType, Reply = z.ZodType> {
  right: Access;
  summary: string;
  /** The query of a GET, else the JSON body. Without it the body is left for the handler to read. */
  input?: Input;
  /** Left out where the answer is empty, or is not JSON. */
  reply?: Reply;
  /** The type of an answer that is not JSON. */
  produces?: string;
}

export interface Call<Access, Input> {
  request: Request;
  params: Record<string, string>;
  input: z.output<Input>;
  db: Db;
  actor: Access extends 'public' ? Actor | null : Actor;
  now: Date;
  openView(): Promise<View>;
}

/** The one way to make a route: it signs in, checks the right, refuses cross-site writes and checks the input. */
export function route<
  Access extends Right | 'public',
  Input extends z.ZodType = z.ZodUnknown,
  Reply extends z.ZodType = z.ZodVoid,
>(
  operation: Operation<Access, Input, Reply>,
  handle: (call: Call<Access, Input>) => Promise<NoInfer<z.output<Reply>> | Response>,
) {
  const { right, input: schema }: Operation = operation;

  async function answer(request: Request, params: Record<string, string>) {
    const reads = request.method === 'GET' || request.method === 'HEAD';
    if (!reads) refuseCrossSite(request);
    // An Azure Monitor webhook cannot add a header. No token that can read is taken from an address.
    const tokenInUrl = right === 'ingest' ? new URL(request.url).searchParams.get('token') : null;
    const visit = await identifyVisit(request.headers, tokenInUrl);
    const actor = right === 'public' ? visit.actor : requireRight(visit, right);
    const sent = reads ? readQuery(new URL(request.url).searchParams) : schema && (await readJson(request));
    const input = schema && validate(schema, sent);
    const { db } = visit;
    const now = new Date();
    const call = { request, params, input, db, actor, now, openView: () => openView(db, now) };
    const result = await handle(call as Call<Access, Input>);
    if (result instanceof Response) return result;
    return result === undefined ? new Response(null, { status: 204 }) : Response.json(result);
  }

  async function handler(request: Request, context: { params: Promise<object> }) {
    const response = await answer(request, { ...(await context.params) }).catch((error: unknown) =>
      replyWithError(error, request),
    );
    response.headers.set('Cache-Control', 'no-store');
    return response;
  }
  return Object.assign(handler, { operation: operation as Operation });
}
