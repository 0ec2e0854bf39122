import NextAuth from 'next-auth';
import { signInOptions } from '@/app/_server/sign-in';

const handler = NextAuth(signInOptions);

export { handler as GET, handler as POST };
