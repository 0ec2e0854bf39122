import { redirect } from 'next/navigation';
import { currentVisit } from '@/app/_server/page';
import { Notice } from '@/components/ui/notice';
import { hasUsers } from '@/lib/auth/first-admin';
import { SignInForm } from './sign-in-form';

export const metadata = { title: 'Sign in' };

/** Only the path is kept, so a link cannot lead to another site. */
function ownPath(address: unknown): string {
  const { pathname = '/', search = '' } = URL.parse(String(address ?? '/'), 'http://localhost') ?? {};
  return `/${pathname.replace(/^[/\\]+/, '')}${search}`;
}

export default async function SignIn({ searchParams }: { searchParams: Promise<Record<string, unknown>> }) {
  const next = ownPath((await searchParams).callbackUrl);
  const { db, actor } = await currentVisit();
  if (actor) redirect(next);
  return (
    <>
      <h1 className="text-lg font-semibold">Sign in</h1>
      {(await hasUsers(db)) ? (
        <SignInForm next={next} />
      ) : (
        <Notice>
          There is no account yet. Open the one-time link that Failpath printed when it started.
        </Notice>
      )}
    </>
  );
}
