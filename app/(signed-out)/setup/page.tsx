import { currentVisit } from '@/app/_server/page';
import { ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { isSetupToken } from '@/lib/auth/first-admin';
import { SetupForm } from './setup-form';

export const metadata = { title: 'Create the first admin' };

export default async function Setup({ searchParams }: { searchParams: Promise<Record<string, unknown>> }) {
  const token = String((await searchParams).token);
  const { db } = await currentVisit();
  return (
    <>
      <h1 className="text-lg font-semibold">Create the first admin</h1>
      {(await isSetupToken(db, token)) ? (
        <SetupForm token={token} />
      ) : (
        <>
          <Notice tone="warning">
            This link has been used or replaced. While there is no account, Failpath prints a new one each
            time it starts.
          </Notice>
          <ButtonLink href="/sign-in">Sign in</ButtonLink>
        </>
      )}
    </>
  );
}
