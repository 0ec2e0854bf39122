import { describe, expect, it } from 'vitest';
import { activity, definition, failureLog, read, row, run } from '@/test/wire';
import { redact, redactDeep } from './redact';

const SECRET = 's3cr3tVALUE';

describe('redaction', () => {
  it.each([
    `Server=x;User Id=u;Password=${SECRET};Encrypt=true`,
    `Server=x;Pwd={a;${SECRET}};`,
    `Password=two ${SECRET};Database=d`,
    `AccountName=a;AccountKey=${SECRET}==;EndpointSuffix=x`,
    `https://a.blob.core.windows.net/c?sv=2022&sig=${SECRET}%3D&se=1`,
    `Authorization: Bearer ${SECRET}.abc.def`,
    `{\\"client_secret\\": \\"${SECRET}\\"}`,
    `postgresql://user:${SECRET}@host/db`,
    `https://team.webhook.office.com/webhookb2/${SECRET}`,
    `https://hooks.slack.com/services/T0/B0/${SECRET}`,
    `https://app.azurewebsites.net/api/f?code=${SECRET}`,
    `-----BEGIN PRIVATE KEY-----\n${SECRET}`,
  ])('removes the secret from %s, once', (text) => {
    expect(redact(text)).not.toContain(SECRET);
    expect(redact(text)).toContain('[redacted]');
    expect(redact(redact(text))).toBe(redact(text));
  });

  it.each([
    "Login failed for user 'etl'. The password has expired.",
    "ErrorCode=SqlOperationFailed,'Type=Microsoft.DataTransfer,Message=Violation of PRIMARY KEY constraint",
    'https://example.com/orders?page=2',
  ])('leaves %s as it is', (text) => expect(redact(text)).toBe(text));

  it('goes by the key or the type where a value says nothing', () => {
    const value = { apiKey: SECRET, body: { type: 'SecureString', value: SECRET }, table: 'orders' };
    expect(redactDeep(value)).toEqual({
      apiKey: '[redacted]',
      body: { type: 'SecureString', value: '[redacted]' },
      table: 'orders',
    });
  });

  const leak = `Password=${SECRET};`;
  it.each([
    [
      'a run',
      [
        run('r1', 'Failed', 0, {
          message: leak,
          parameters: { dbPassword: SECRET, all: `{"token":"${SECRET}"}` },
        }),
      ],
    ],
    [
      'an activity run',
      [
        row('r1', 'Load', 0, {
          error: leak,
          item: leak,
          input: { body: SECRET },
          output: { rows: [SECRET], runOutput: leak },
        }),
      ],
    ],
    [
      'a definition',
      definition([activity('Call', 'WebActivity', {}, { headers: { Authorization: SECRET }, body: leak })]),
    ],
    ['a log', failureLog({ runId: 'r1', message: leak, code: leak, step: leak })],
    ['a runbook', `error_code,steps\nX,${leak}`],
    ['the reason for a rejected row', `run_id,error,time\n${leak},x,\nr2,x,${leak}`],
  ])('lets no secret out of %s', async (_, content) => {
    const text = JSON.stringify(await read(content));
    expect(text).toContain('[redacted]');
    expect(text).not.toContain(SECRET);
  });
});
