import {
  type PipelinePolicy,
  type PipelineResponse,
  RestError,
  type RetryStrategy,
  bearerTokenAuthenticationPolicy,
  createDefaultHttpClient,
  createEmptyPipeline,
  createHttpHeaders,
  createPipelineRequest,
  decompressResponsePolicy,
  proxyPolicy,
  retryPolicy,
} from '@azure/core-rest-pipeline';
import { MINUTE } from '@/lib/base/days';
import { getErrorMessage } from '@/lib/base/errors';
import { type Connection, Throttled } from '@/lib/intake/connectors/source-kind';
import type { CredentialSettings } from './credentials';
import { getPace } from './pace';
import { ServiceError } from './service-error';
import { SignInError, signIn } from './sign-in';

const RETRIES = 4;
const TIMEOUT_MS = MINUTE;
/** A longer pause ends the sync, and the source shows as throttled until it is over. */
const LONGEST_WAIT_MS = 2 * MINUTE;

// One for the process, so that connections are kept from sync to sync.
const http = createDefaultHttpClient();

export interface Service {
  /** The one origin that gets the token. */
  address: string;
  scope: string;
  /** Names the quota that the requests count against. */
  quota: string;
  requestsPerMinute: number;
}

export interface Request {
  method?: 'GET' | 'POST';
  /** A path, or a link that the service gave. */
  url: string;
  body?: object;
  /** A body that is not JSON. */
  text?: string;
  /** For a request that changes something, and so must never be sent twice. */
  once?: boolean;
}

function bodyOf({ bodyAsText }: PipelineResponse): unknown {
  try {
    return JSON.parse(bodyAsText ?? '');
  } catch {
    return undefined;
  }
}

/** Retry-After holds seconds or a date. Resource Graph has a header of its own, in hours, minutes and seconds. */
export function readRetryAfterMs(
  { headers }: Pick<PipelineResponse, 'headers'>,
  now: Date,
): number | undefined {
  const given = headers.get('retry-after') ?? '';
  const asked = /^\d+$/.test(given) ? Number(given) * 1000 : Date.parse(given) - now.getTime();
  const ms = given ? asked : Date.parse(`1970-01-01T${headers.get('x-ms-user-quota-resets-after')}Z`);
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(ms, 0), 24 * 60 * MINUTE);
}

/** Calls one service with tokens, pacing and retries. It follows no redirect. */
export function createServiceClient(
  { settings, clock, signal }: Omit<Connection<CredentialSettings>, 'db'>,
  service: Service,
) {
  const pace = getPace(service.quota, clock);
  const { host } = new URL(service.address);

  // The waiting is left to the pace, so that requests under way at the same time all hold back.
  const whenBusy: RetryStrategy = {
    name: 'whenBusy',
    retry({ response, retryCount }) {
      if (response && response.status < 500 && ![408, 429].includes(response.status))
        return { skipStrategy: true };
      const asked = response && readRetryAfterMs(response, clock.now());
      if (asked && asked > LONGEST_WAIT_MS) return { skipStrategy: true };
      pace.pause(asked ?? 2 ** retryCount * (response?.status === 429 ? 5000 : 500));
      return { retryAfterInMs: 0 };
    },
  };

  const paced: PipelinePolicy = {
    name: 'paced',
    async sendRequest(request, next) {
      await pace.turn(service.requestsPerMinute, signal);
      const timeout = AbortSignal.timeout(TIMEOUT_MS);
      return next({ ...request, abortSignal: AbortSignal.any([signal, timeout]) }).catch((error: unknown) => {
        if (error instanceof SignInError || signal.aborted) throw error;
        throw new RestError(
          `${host} ${timeout.aborted ? 'did not answer in time' : `could not be reached (${getErrorMessage(error)})`}.`,
        );
      });
    },
  };

  const newSignIn = () =>
    bearerTokenAuthenticationPolicy({ credential: signIn(settings), scopes: service.scope });
  let signedIn = newSignIn();

  function transmit(url: URL, { method = 'GET', body, text, once }: Request) {
    const pipeline = createEmptyPipeline();
    const retries = retryPolicy([whenBusy], { maxRetries: once ? 0 : RETRIES });
    for (const policy of [proxyPolicy(), decompressResponsePolicy(), retries, paced, signedIn])
      pipeline.addPolicy(policy);
    const headers = createHttpHeaders({
      accept: 'application/json',
      'content-type': text ? 'text/plain' : 'application/json',
    });
    return pipeline.sendRequest(
      http,
      createPipelineRequest({
        url: url.href,
        method,
        headers,
        body: text ?? (body && JSON.stringify(body)),
        abortSignal: signal,
      }),
    );
  }

  async function send(request: Request) {
    const url = new URL(request.url, service.address);
    if (url.origin !== service.address)
      throw new Error(`${host} gave a link to another host, ${url.host}, which was not followed.`);
    const used = signedIn;
    let response = await transmit(url, request);
    if (response.status === 401 && !request.once) {
      // A token can be withdrawn before it expires, and only a new credential forgets it.
      if (signedIn === used) signedIn = newSignIn();
      response = await transmit(url, request);
    }
    const now = clock.now();
    const asked = readRetryAfterMs(response, now);
    if (
      !request.once &&
      (response.status === 429 || (response.status >= 500 && (asked ?? 0) > LONGEST_WAIT_MS))
    )
      throw new Throttled(new Date(now.getTime() + (asked ?? MINUTE)));
    const body = bodyOf(response);
    if (response.status >= 300) throw new ServiceError(response, body);
    return { status: response.status, headers: response.headers, body };
  }

  let ended: Error | undefined;
  return {
    /** After a long throttle or a failed sign-in, nothing more is sent. */
    async send(request: Request) {
      if (ended) throw ended;
      return send(request).catch((error: unknown) => {
        if (error instanceof Throttled || error instanceof SignInError) ended = error;
        throw error;
      });
    },
  };
}
export type ServiceClient = ReturnType<typeof createServiceClient>;
