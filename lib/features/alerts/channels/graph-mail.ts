import { systemClock } from '@/lib/base/clock';
import { MINUTE } from '@/lib/base/days';
import { getErrorMessage } from '@/lib/base/errors';
import { hashOf } from '@/lib/base/hash';
import type { Reader } from '@/lib/db';
import { RetryLater } from '@/lib/features/alerts/messages/retry-later';
import type { AlertSettings } from '@/lib/features/alerts/messages/settings';
import {
  type ServiceClient,
  createServiceClient,
  readRetryAfterMs,
} from '@/lib/intake/connectors/azure/client';
import { ServiceError, wasAnsweredWith } from '@/lib/intake/connectors/azure/service-error';
import { CREDENTIAL_FORM, type SharedCredential } from '@/lib/intake/sources/credential-form';
import { createScrubber } from '@/lib/intake/sources/scrub';
import { openCredential } from '@/lib/intake/sources/shared-credential';

type GraphMail = NonNullable<AlertSettings['graphMail']>;

// Graph allows an app 10,000 requests to a mailbox in ten minutes.
const REQUESTS_PER_MINUTE = 900;
const THROTTLED = 'Microsoft Graph is throttling this mailbox, so mail waits for as long as it asks.';

/** Kept from one message to the next, so that they share a token, and so that a pause holds for every channel. */
let mailbox: { key: string; client?: ServiceClient; pausedUntil: number } | undefined;

const createClient = (settings: SharedCredential) =>
  createServiceClient(
    { settings, clock: systemClock, signal: new AbortController().signal },
    {
      address: settings.graphAddress,
      scope: `${settings.graphAddress}/.default`,
      quota: settings.graphAddress,
      requestsPerMinute: REQUESTS_PER_MINUTE,
    },
  );

function explainFailure(error: unknown, { credential, from }: GraphMail): string {
  const said = getErrorMessage(error);
  if (wasAnsweredWith(error, 401, 403))
    return `The credential "${credential}" may not send as ${from}. Give it the role "Application Mail.Send" for that mailbox in Exchange Online, or the Microsoft Graph application permission Mail.Send with an admin's consent. A change can take two hours. ${said}`;
  if (wasAnsweredWith(error, 404))
    return `Exchange Online has no mailbox ${from}. Use the sign-in name of a shared or licensed mailbox, not an alias or a group. ${said}`;
  return error instanceof ServiceError && error.code === 'ErrorInvalidRecipients'
    ? `Microsoft Graph refused this address. ${said}`
    : said;
}

/** Graph has no key by which to drop a repeat, so the only retries are the outbox's. */
export async function sendThroughGraph(db: Reader, graphMail: GraphMail, mime: Buffer): Promise<void> {
  const settings = await openCredential(db, graphMail.credential);
  const key = hashOf(JSON.stringify(settings), graphMail.from);
  if (mailbox?.key !== key) mailbox = { key, pausedUntil: 0 };
  const own = mailbox;
  if (own.pausedUntil > Date.now()) throw new RetryLater(THROTTLED, own.pausedUntil - Date.now());
  own.client ??= createClient(settings);
  try {
    const url = `/v1.0/users/${encodeURIComponent(graphMail.from)}/sendMail`;
    const { status } = await own.client.send({
      method: 'POST',
      url,
      text: mime.toString('base64'),
      once: true,
    });
    // A proxy's sign-in page must not pass for mail that was sent.
    if (status !== 202)
      throw new Error(`The answer was ${status}, not Graph's 202. Check the address and any proxy.`);
  } catch (error) {
    const scrub = createScrubber(CREDENTIAL_FORM, settings);
    const asked = error instanceof ServiceError ? readRetryAfterMs(error, new Date()) : undefined;
    const waitMs = asked ?? (wasAnsweredWith(error, 429) ? MINUTE : undefined);
    if (waitMs !== undefined) {
      own.pausedUntil = Date.now() + waitMs;
      throw new RetryLater(scrub(`${THROTTLED} ${getErrorMessage(error)}`), waitMs);
    }
    // A permission that is granted later shows only in a new token.
    own.client = undefined;
    throw new Error(scrub(explainFailure(error, graphMail)), { cause: error });
  }
}
