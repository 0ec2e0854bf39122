import { expect, it } from 'vitest';
import { findClientAddress, toNetwork } from './client-address';

it.each([
  ['a header that no proxy wrote', '192.0.2.1, 203.0.113.9', [], '203.0.113.9'],
  ['a header on loopback, with no proxy set', '192.0.2.1, 127.0.0.1', [], '127.0.0.1'],
  ['a way round the proxy', '192.0.2.1, 203.0.113.9', ['10.0.0.0/8'], '203.0.113.9'],
  ['one proxy', 'made up, 192.0.2.1, 203.0.113.9, ::ffff:10.0.0.4', ['10.0.0.4'], '203.0.113.9'],
  ['two proxies and a port', '203.0.113.9:51234, 10.1.0.4, ::1', ['10.0.0.0/8', '::1'], '203.0.113.9'],
  ['IPv6 with a port', '[2001:db8::7]:443, 10.0.0.4', ['10.0.0.0/8'], '2001:db8::7'],
  ['a proxy that writes no address', '192.0.2.1, unknown, 10.0.0.4', ['10.0.0.0/8'], '10.0.0.4'],
])('finds the client behind %s', (_, header, proxies, client) => {
  expect(findClientAddress(header, proxies)).toBe(client);
});

it('counts the addresses of one IPv6 subscriber as one', () => {
  expect(toNetwork('2001:db8::7')).toBe(toNetwork('2001:0DB8:0:0:1:2:3:4'));
  expect(toNetwork('2001:db8::1:2:3:4:5')).not.toBe(toNetwork('2001:db8::7'));
  expect(toNetwork('192.0.2.1')).not.toBe(toNetwork('192.0.2.2'));
});
