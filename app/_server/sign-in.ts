import NextAuth, { type NextAuthOptions } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import type { NextRequest } from 'next/server';
import { findClientAddress } from '@/lib/auth/client-address';
import { signInWithPassword } from '@/lib/auth/password-sign-in';
import { toSafeReturnPath } from '@/lib/auth/return-path';
import { LOCAL_SESSION_MS, endSession } from '@/lib/auth/sessions';
import { admitPerson, recordFailedSignOn } from '@/lib/auth/sign-on-admit';
import { readStoredSignOn } from '@/lib/auth/sign-on-settings';
import type { Db } from '@/lib/db';
import { readConfig } from '@/lib/base/config';
import { DAY } from '@/lib/base/days';
import { isUserError } from '@/lib/base/errors';
import { logError } from '@/lib/base/logging/log';
import { SIGN_ON_ID, buildSignOnProvider } from './sign-on-provider';

/** The launcher sets it to the public address, or else to the one that it listens on. */
export const getSiteOrigin = () => new URL(process.env.NEXTAUTH_URL ?? 'http://localhost:3000').origin;

export const getSignOnCallbackUrl = () => `${getSiteOrigin()}/api/auth/callback/${SIGN_ON_ID}`;

const BROWSER_COOKIE = 'failpath-browser';

const makeBrowserCookie = (mark: string) =>
  `${BROWSER_COOKIE}=${mark}; Path=/api/auth; Max-Age=${(365 * DAY) / 1000}; HttpOnly; SameSite=Strict` +
  (getSiteOrigin().startsWith('https:') ? '; Secure' : '');

const getAddress = ({ headers }: Request) =>
  findClientAddress(headers.get('x-forwarded-for') ?? '', readConfig().trustedProxies);

/** The library's own route leads on to the sign-in page, and adds the link that the person came for. */
const getRefusalUrl = (reason: string) => `${getSiteOrigin()}/api/auth/signin?error=${reason}`;

/** The library puts an error's message into the address that it sends the browser to. */
function fitToShow(error: unknown): never {
  if (isUserError(error)) throw error;
  logError('Signing in', error);
  throw new Error('Failpath could not sign you in. The server’s log names the cause.');
}

/** The cookie holds only a session's id. Who that is, and their role, are read afresh for each request. */
async function buildSignInOptions(
  db: Db,
  request: NextRequest,
  newCookies: string[],
): Promise<NextAuthOptions> {
  const isSignOn = /\/(providers|sso)$/.test(new URL(request.url).pathname);
  const signOn = isSignOn && (await readStoredSignOn(db));
  let sessionId: string | null = null;

  const password = Credentials({
    credentials: { email: {}, password: {} },
    async authorize(given) {
      const attempt = {
        email: String(given?.email),
        password: String(given?.password),
        address: getAddress(request),
        browserMark: request.cookies.get(BROWSER_COOKIE)?.value,
      };
      const signedIn = await signInWithPassword(db, attempt, new Date()).catch(fitToShow);
      if (!signedIn) return null;
      newCookies.push(makeBrowserCookie(signedIn.browserMark));
      sessionId = signedIn.sessionId;
      return { id: sessionId };
    },
  });

  return {
    session: { strategy: 'jwt', maxAge: LOCAL_SESSION_MS / 1000 },
    pages: { signIn: '/sign-in', signOut: '/sign-in', error: '/sign-in' },
    providers: signOn ? [password, buildSignOnProvider(signOn)] : [password],
    callbacks: {
      async signIn({ account, profile }) {
        if (account?.provider !== SIGN_ON_ID) return true;
        const outcome = await admitPerson(db, profile, new Date()).catch((error: unknown) => {
          logError('Signing in', error);
          return { refused: 'Callback' };
        });
        if ('refused' in outcome) return getRefusalUrl(outcome.refused);
        sessionId = outcome.sessionId;
        return true;
      },
      jwt: ({ token }) => (sessionId ? { sub: sessionId } : token),
      redirect: ({ url }) => getSiteOrigin() + toSafeReturnPath(url, getSiteOrigin()),
    },
    events: { signOut: async ({ token }) => void (await endSession(db, token?.sub ?? '')) },
    logger: {
      // The rest of what it is given can hold tokens and claims.
      error: (code, detail) =>
        logError(`Signing in (${code})`, (detail instanceof Error ? detail : detail.error)?.message),
      warn() {},
    },
  };
}

export async function answerSignIn(
  db: Db,
  request: NextRequest,
  context: { params: Promise<{ nextauth: string[] }> },
): Promise<Response> {
  const newCookies: string[] = [];
  const response: Response = await NextAuth(
    request,
    context,
    await buildSignInOptions(db, request, newCookies),
  );
  for (const cookie of newCookies) response.headers.append('Set-Cookie', cookie);
  const isFromProvider = request.nextUrl.pathname.endsWith(`/callback/${SIGN_ON_ID}`);
  if (isFromProvider && response.headers.get('location')?.startsWith(`${getSiteOrigin()}/api/auth/error`))
    await recordFailedSignOn(db, getAddress(request), new Date());
  return response;
}
