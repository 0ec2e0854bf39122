'use client';

import { signIn } from 'next-auth/react';
import { Field, Input } from '@/components/ui/field';
import { Form } from '@/components/ui/form';

export async function signInAndGo({ email, password }: Record<string, unknown>, next: string) {
  const result = await signIn('credentials', { email, password, callbackUrl: next, redirect: false });
  if (result?.error === 'CredentialsSignin')
    throw new Error('That e-mail address and password do not match an account.');
  if (!result?.url) throw new Error(result?.error ?? 'Failpath cannot be reached. Try again.');
  const { origin, searchParams } = new URL(result.url);
  if (searchParams.has('csrf'))
    throw new Error(
      `The browser did not keep Failpath’s cookie. Allow cookies, and open Failpath at ${origin}.`,
    );
  location.assign(next);
}

export function SignInForm({ next, autoFocus }: { next: string; autoFocus: boolean }) {
  return (
    <Form submit="Sign in" onSubmit={(values) => signInAndGo(values, next)}>
      <Field label="E-mail">
        <Input name="email" type="email" autoComplete="username" required autoFocus={autoFocus} />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" autoComplete="current-password" required />
      </Field>
    </Form>
  );
}
