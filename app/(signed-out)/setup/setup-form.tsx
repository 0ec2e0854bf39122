'use client';

import { send } from '@/components/api';
import { Field, Input } from '@/components/ui/field';
import { Form } from '@/components/ui/form';
import { signInAndGo } from '../sign-in/sign-in-form';

export function SetupForm({ token }: { token: string }) {
  async function create(values: Record<string, unknown>) {
    await send('POST', '/api/v1/setup', { ...values, token });
    await signInAndGo(values, '/');
  }
  return (
    <Form submit="Create account" onSubmit={create}>
      <Field label="Name">
        <Input name="name" autoComplete="name" required autoFocus />
      </Field>
      <Field label="E-mail">
        <Input name="email" type="email" autoComplete="username" required />
      </Field>
      <Field label="Password" hint="At least 10 characters.">
        <Input name="password" type="password" autoComplete="new-password" minLength={10} required />
      </Field>
    </Form>
  );
}
