'use client';

import { LogIn } from 'lucide-react';
import { signIn } from 'next-auth/react';
import { href } from '@/components/href';
import { Button } from '@/components/ui/button';

interface Props {
  id: string;
  label: string;
  origin: string;
  next: string;
  /** After a refusal, or the provider would send the same account straight back. */
  chooseAccount: boolean;
}

export function SignOnButton({ id, label, origin, next, chooseAccount }: Props) {
  function start() {
    // The provider answers to the public address, which must find the cookies set here.
    if (location.origin !== origin) location.assign(origin + href('/sign-in', { callbackUrl: next }));
    else void signIn(id, { callbackUrl: next }, chooseAccount ? { prompt: 'login' } : {});
  }
  return (
    <Button look="primary" className="min-h-10 w-full" onClick={start}>
      <LogIn aria-hidden /> <span className="truncate">Continue with {label}</span>
    </Button>
  );
}
