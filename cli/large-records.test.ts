import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { LIMITS } from '@/lib/rules/values/limits';
import { startFailpath } from '@/test/command';
import { placeFor } from '@/test/databases';
import { activity, definition, row, run } from '@/test/wire';

/** The dearest record that the limits allow: objects that share no key, and text of two bytes a character. */
function fillToTheLimits(makeRecord) {
  const objects = Array.from({ length: LIMITS.jsonRecordValues / 2 - 100 }, (_, n) => ({
    [`k${n}`]: n + 0.5,
  }));
  const room = LIMITS.jsonRecordCharacters - JSON.stringify(makeRecord({ objects, text: '' })).length;
  return makeRecord({ objects, text: ''.padEnd(room, 'Ω was refused. ') });
}

it('imports records at the limits under a heap of 256 MB, and rejects the parts that have smaller limits', async () => {
  const place = await placeFor('sqlite');
  const path = join(place.dataDir, 'large.json');
  const records = [
    (parameters) => run('r1', 'Succeeded', 0, { parameters }),
    (body) => row('r1', 'Ask', 0, { type: 'WebActivity', input: { method: 'GET', body } }),
    (exitValue) => row('r1', 'Notebook', 1, { type: 'TridentNotebook', output: { result: { exitValue } } }),
    (settings) => definition([activity('Load', 'Copy', {}, settings)]),
  ];
  writeFileSync(path, JSON.stringify(records.map(fillToTheLimits)));
  const heap = { NODE_OPTIONS: '--max-old-space-size=256' };
  const { code, stdout, stderr } = await startFailpath(place, ['import', path, '--json'], heap).ended;
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(JSON.parse(stdout).files).toMatchObject([
    {
      rowCount: 2,
      rejected: [
        { reason: 'the exit value is larger than 5 MB' },
        { reason: "The pipeline's definition is larger than 2 MB." },
      ],
    },
  ]);
});
