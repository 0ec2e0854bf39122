import dns from 'node:dns/promises';
import { syncBuiltinESMExports } from 'node:module';
import { proxyPolicy } from '@azure/core-rest-pipeline';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { startProxy } from '@/test/proxy';
import { listen } from '@/test/stand-ins/server';
import { callWebhook } from './call-webhook';

const LOOPBACK = ['127.0.0.0/8', '::1'];
let receiver, proxy, host;

beforeEach(async () => {
  // The library keeps the first NO_PROXY that it sees, for all the tests of this process.
  proxyPolicy();
  receiver = await listen(() => ({}));
  host = new URL(receiver.address).host.replace('127.0.0.1', 'localhost');
  proxy = await startProxy([host]);
  vi.stubEnv('HTTPS_PROXY', proxy.address);
  vi.stubEnv('NO_PROXY', 'example.com');
  return receiver.close;
});

test('a webhook goes through HTTPS_PROXY, unless NO_PROXY names its host', async () => {
  await callWebhook(`https://${host}/hook`, LOOPBACK, '{}');
  expect([...proxy.asked]).toEqual([host]);
  proxy.asked.clear();
  vi.stubEnv('NO_PROXY', 'example.com, localhost');
  await callWebhook(`https://${host}/hook`, LOOPBACK, '{}');
  expect([[...proxy.asked], receiver.requests.length]).toEqual([[], 2]);
});

test('the proxy is never asked for a private address that is not allowed', async () => {
  for (const address of [receiver.address, `https://${host}`])
    await expect(callWebhook(address, [], '{}')).rejects.toThrow('is a private or local address');
  expect([[...proxy.asked], receiver.requests]).toEqual([[], []]);
});

test('a name that only the proxy can look up must be allowed by name', async () => {
  const lookup = vi.spyOn(dns, 'lookup').mockRejectedValue(new Error('ENOTFOUND'));
  syncBuiltinESMExports();
  onTestFinished(() => {
    lookup.mockRestore();
    syncBuiltinESMExports();
  });
  await expect(callWebhook(`https://${host}`, LOOPBACK, '{}')).rejects.toThrow('cannot look up localhost');
  expect(receiver.requests).toEqual([]);
  await callWebhook(`https://${host}`, ['localhost'], '{}');
  expect(receiver.requests).toHaveLength(1);
});

test("the proxy's refusal is not blamed on the receiver", async () => {
  await expect(callWebhook(receiver.address, LOOPBACK, '{}')).rejects.toThrow(
    /^The proxy answered 403 Forbidden when asked for 127.0.0.1/,
  );
});
