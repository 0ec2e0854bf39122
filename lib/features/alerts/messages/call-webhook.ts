import { lookup } from 'node:dns';
import { lookup as lookUpName } from 'node:dns/promises';
import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { type LookupFunction, isIP } from 'node:net';
import { z } from 'zod';
import { MINUTE } from '@/lib/base/days';
import { mayConnect } from './address-guard';
import { findProxyAgent } from './proxy';
import { RetryLater } from './retry-later';

const TIMEOUT_MS = 15_000;

export const WebhookUrl = z
  .url({ protocol: /^https?$/, error: 'must be an http or https address' })
  .max(4000);

/** Public beyond doubt, so they need no look-up, which many networks behind a proxy cannot make. */
const SERVICE_HOSTS = ['events.pagerduty.com', 'events.eu.pagerduty.com', 'hooks.slack.com'];

/** A receiver answered, and did not take the message. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

const refusal = (address: string) =>
  new Error(
    `${address} is a private or local address. An admin can allow its network under Settings, Alerts.`,
  );

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
const guardedLookup =
  (allowedNetworks: string[]): LookupFunction =>
  (hostname, options, done) =>
    lookup(hostname, { ...options, all: true }, (error, found) => {
      if (error) return done(error, []);
      const allowed = found.filter(({ address }) => mayConnect(address, allowedNetworks));
      const [first] = allowed;
      if (!first) done(refusal(found[0]?.address ?? hostname), []);
      else if (options.all) done(null, allowed);
      else done(null, first.address, first.family);
    });

/**
 * A proxy looks the name up again, so every address of it must be allowed. A name that then changes its answer gains
 * nothing, because no private host has a certificate for it.
 */
async function checkProxiedName(name: string, allowed: string[]) {
  if ([...SERVICE_HOSTS, ...allowed].includes(name)) return;
  const found = await lookUpName(name, { all: true }).catch(() => {
    throw new Error(
      `Failpath cannot look up ${name}, so it cannot tell whether the proxy would reach a private address. An admin can allow that name under Settings, Alerts.`,
    );
  });
  const barred = found.find(({ address }) => !mayConnect(address, allowed));
  if (barred) throw refusal(barred.address);
}

function checkAnswer(host: string, { statusCode: status = 0, headers }: IncomingMessage) {
  const answer = `${host} answered ${status} ${http.STATUS_CODES[status] ?? ''}.`;
  // PagerDuty names no wait, and counts calls over a minute.
  if (status === 429)
    throw new RetryLater(answer, Math.max(Number(headers['retry-after']) * 1000, 0) || MINUTE);
  if (status >= 400) throw new Refusal(answer, status);
  if (status >= 300)
    throw new Refusal(`${answer} Redirects are not followed: give the final address.`, status);
}

/** Posts JSON, or with no body gets. Errors name only the host, because the rest of the address is a secret. */
export async function callWebhook(
  address: string,
  allowedNetworks: string[],
  body?: string,
  headers: Record<string, string> = {},
): Promise<void> {
  const url = new URL(address);
  const literal = url.hostname.replace(/^\[|\]$/g, '');
  if (isIP(literal) && !mayConnect(literal, allowedNetworks)) throw refusal(literal);
  const proxy = await findProxyAgent(url);
  if (proxy && !isIP(literal)) await checkProxiedName(literal, allowedNetworks);
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const request = (url.protocol === 'https:' ? https : http).request(url, {
    method: body ? 'POST' : 'GET',
    headers: { 'user-agent': 'Failpath', ...(body && { 'content-type': 'application/json' }), ...headers },
    lookup: guardedLookup(allowedNetworks),
    // A pooled socket would have been checked against older settings.
    agent: proxy ?? false,
    signal,
  });
  let proxyStatus = 200;
  request.on('proxyConnect', ({ statusCode }: { statusCode: number }) => (proxyStatus = statusCode));
  // A request that still waits for its tunnel reports its end only once it has one.
  request.on('error', () => {});
  const where = `${url.host}${proxy ? ' through the proxy' : ''}`;
  const [response] = (await once(request.end(body), 'response', { signal }).catch(
    (error: NodeJS.ErrnoException) => {
      if (signal.aborted)
        throw new Error(`No answer came from ${where} within ${TIMEOUT_MS / 1000} seconds.`);
      throw error.code || proxy
        ? new Error(`Could not reach ${where} (${error.code ?? error.message}).`)
        : error;
    },
  )) as [IncomingMessage];
  response.destroy();
  if (proxyStatus !== 200)
    throw new Error(
      `The proxy answered ${proxyStatus} ${http.STATUS_CODES[proxyStatus] ?? ''} when asked for ${url.host}. Check HTTPS_PROXY, and that the proxy allows this host.`,
    );
  checkAnswer(url.host, response);
}
