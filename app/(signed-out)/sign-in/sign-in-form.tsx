'use client';

import { signIn } from 'next-auth/react';
import { Field, Input } from '@/components/ui/field';
import { Form } from '@/components/ui/form';

export async function signInAndGo({ email, password }: Record<string, unknown>, next: string) {
  const result = await signIn('credentials', { email, password, redirect: false });
  if (!result?.ok) throw new Error('That e-mail address and password do not match an account.');
  location.assign(next);
}

export function SignInForm({ next }: { next: string }) {
  return (
    <Form submit="Sign in" onSubmit={(values) => signInAndGo(values, next)}>
      <Field label="E-mail">
        <Input name="email" type="email" autoComplete="username" required autoFocus />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" autoComplete="current-password" required />
      </Field>
    </Form>
  );
}
