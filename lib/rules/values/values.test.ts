import { expect, test } from 'vitest';
import { collectSecrets } from '@/lib/base/redaction/found-secrets';
import { cleanMessage } from './fields';
import { readTime } from './read-time';

test('a message that comes again tells of its secret again', () => {
  const read = () => collectSecrets(() => cleanMessage('Login failed. Password=Tr0ub4dor-x9;Server=db'));
  const expected = ['Login failed. Password=[redacted];Server=db', ['Tr0ub4dor-x9']];
  expect([read(), read()]).toEqual([expected, expected]);
});

test('a time as Fabric writes it is in UTC, unless a zone is given', () => {
  const text = '2026-07-01T05:00:00.1239999';
  expect(readTime(text)).toEqual(new Date('2026-07-01T05:00:00.123Z'));
  expect(readTime(text, { timeZone: 'Europe/Berlin' })).toEqual(new Date('2026-07-01T03:00:00.123Z'));
  expect(() => readTime('2026-02-30T05:00:00')).toThrow('is not a time');
});
