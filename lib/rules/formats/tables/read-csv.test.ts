import { expect, it } from 'vitest';
import { read } from '@/test/wire';

it.each(['\n', '\r\n'])('counts blank lines, inside a value and out, when it names a line', async (end) => {
  const lines = [
    '',
    'pipeline_run_id,pipeline_name,error_message',
    '',
    '  ',
    'r1,nightly,"No',
    '',
    'file"',
    '',
    'r2',
    '',
    'r3,nightly,"No',
  ];
  expect(await read(lines.join(end))).toMatchObject({
    rowCount: 1,
    rejected: [{ line: 9 }],
    error: expect.stringContaining('at line 11 is never closed'),
  });
});
