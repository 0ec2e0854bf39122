import { Agent, type IncomingMessage, get } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { getText } from '@/lib/base/json';

// The server closes a connection after five idle seconds, and a request must not race that.
const agent = new Agent({ keepAlive: true, timeout: 3000 });

/** From sending the request to the last byte of the answer. Anything but 200 is an error. */
export async function timedGet(url: string, headers: Record<string, string>) {
  const startedAt = performance.now();
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    get(url, { agent, headers }, resolve).on('error', reject),
  );
  const bytes = await buffer(response);
  const ms = performance.now() - startedAt;
  const text = String(response.headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes);
  if (response.statusCode !== 200)
    throw new Error(`${url} answered ${response.statusCode}: ${text.slice(0, 200)}`);
  return { ms, text };
}

export const getApi = ({ url, token }: { url: string; token: string }, path: string) =>
  timedGet(`${url}/api/v1/${path}`, { authorization: `Bearer ${token}` });

/** A page that refuses still answers 200, and so does one that fails half-way, leaving the number of its error. */
export async function getPage(
  { url, cookie }: { url: string; cookie: string },
  path: string,
): Promise<number> {
  const { ms, text } = await timedGet(url + path, { cookie, 'accept-encoding': 'gzip' });
  if (!text.includes('<h1') || /data-dgst="\d|This page cannot be shown/.test(text))
    throw new Error(`${path} did not show.`);
  return ms;
}

const cookiesOf = (response: Response) =>
  response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ');

export async function signIn(url: string, account: { email: string; password: string }): Promise<string> {
  const form = await fetch(`${url}/api/auth/csrf`);
  const csrfToken = getText(await form.json(), 'csrfToken');
  return cookiesOf(
    await fetch(`${url}/api/auth/callback/credentials`, {
      method: 'POST',
      headers: { cookie: cookiesOf(form), origin: url },
      body: new URLSearchParams({ ...account, csrfToken, json: 'true' }),
    }),
  );
}

/** The next of a list each time, so that no one row is measured again and again. */
export const inTurn = <T>(values: T[], turn: number) => values[turn % values.length] as T;
