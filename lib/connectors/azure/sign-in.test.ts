import { afterAll, beforeAll, expect, test } from 'vitest';
import { z } from 'zod';
import { serverCertificate } from '@/test/certificate';
import { startEntra } from '@/test/stand-ins/entra';
import { credentialShape } from './credentials';
import { checkSignIn } from './sign-in';

let entra;
beforeAll(async () => void (entra = await startEntra()));
afterAll(() => entra.close());

const check = (change) =>
  checkSignIn(
    z.object(credentialShape).parse({ ...entra.settings, ...change }),
    `${entra.address}/.default`,
    new AbortController().signal,
  );

test('a client secret gets a token', async () => {
  expect(await check({})).toMatchObject({ outcome: 'passed' });
});

test('a certificate gets a token, and its key is never sent', async () => {
  const { cert, key } = serverCertificate();
  expect(await check({ credential: 'certificate', certificate: `${cert}\n${key}` })).toMatchObject({
    outcome: 'passed',
  });
  expect([...new URLSearchParams(entra.requests.at(-1).text).keys()]).not.toContain('client_secret');
  expect(decodeURIComponent(entra.requests.at(-1).text)).not.toContain(key.split(/\r?\n/)[2]);
});

test.each([
  [{ clientSecret: 'the-secret-id' }, /Value, not its Secret ID/],
  [{ clientId: '33333333-3333-4333-8333-333333333333' }, /no app with this client ID/],
  [{ tenantId: 'nowhere.example' }, /tenant ID/],
])('a failed sign-in says what to mend: %j', async (change, remedy) => {
  expect(await check(change)).toMatchObject({ outcome: 'failed', detail: expect.stringMatching(remedy) });
});
