import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { failpath } from '@/test/command';
import { newLocation } from '@/test/databases';
import { EXAMPLES } from '@/test/examples';

const location = await newLocation('sqlite');
afterAll(() => location.remove());

const run = (...args) => failpath(location, ...args);
const [LOG, MAPPING] = ['failure-logs/needs-a-mapping.csv', 'mappings/needs-a-mapping.json'].map((path) =>
  join(EXAMPLES, path),
);

it('imports a log by a saved mapping, and undoes that', async () => {
  expect(await run('inspect', LOG)).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('Flux, Étape'),
    stderr: expect.stringContaining('--mapping'),
  });
  await run('mapping', 'save', 'journal', MAPPING);
  expect(await run('import', LOG, '--mapping', 'jornal')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Saved mappings: journal'),
  });

  // The flag overrides the mapping's order, so the 13th is rejected.
  const { id, ...result } = JSON.parse(
    (await run('import', LOG, '--mapping', 'journal', '--date-order', 'mdy', '--json')).stdout,
  );
  expect(result).toMatchObject({ rows: 1, added: 1, rejected: 1 });
  expect((await run('imports', 'rejected', id)).stdout).toMatch(/Flux,Étape.*\n.*,3,.*not month first.*,KO,/);
  expect((await run('imports', 'undo', id)).code).toBe(0);
  expect(JSON.parse((await run('imports', '--json')).stdout)).toMatchObject([{ id, state: 'undone' }]);
});
