import type { NextAuthOptions } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import { signIn } from '@/lib/auth/users';
import { getDb } from './database';

const FORTNIGHT_SECONDS = 14 * 24 * 3600;

/** A session holds only the user's id. The role is read afresh for each request. */
export const signInOptions: NextAuthOptions = {
  session: { strategy: 'jwt', maxAge: FORTNIGHT_SECONDS },
  pages: { signIn: '/sign-in', error: '/sign-in' },
  providers: [
    Credentials({
      credentials: { email: {}, password: {} },
      authorize: (given) => signIn(getDb(), given?.email ?? '', given?.password ?? ''),
    }),
  ],
};
