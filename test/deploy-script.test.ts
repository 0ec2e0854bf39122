import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { start } from './command';
import { placeFor } from './databases';

const AZ = `#!/bin/sh
echo "$*" >> "$FAILPATH_DATA_DIR/calls"
case "$*" in
  $FAILS*) exit 1 ;;
  'resource list'*) echo "$EXISTING" ;;
  'containerapp revision list'*) echo failpath--old ;;
  *foundation.bicep*) echo aregistry ;;
esac
`;

/** Runs the script against a stand-in for `az`, and gives what that was asked. */
async function deploy(EXISTING, FAILS = 'nothing') {
  const place = await placeFor('sqlite');
  writeFileSync(join(place.dataDir, 'az'), AZ, { mode: 0o755 });
  const script = join(import.meta.dirname, '../deploy/azure/deploy.sh');
  const PATH = place.dataDir + delimiter + process.env.PATH;
  const { code } = await start(place, [script, 'group'], { PATH, EXISTING, FAILS }).ended;
  return { code, calls: readFileSync(join(place.dataDir, 'calls'), 'utf8') };
}

describe.skipIf(process.platform === 'win32')('the Azure script', () => {
  test('makes a key only when it knows that there is no database', async () => {
    expect(await deploy('0')).toMatchObject({ code: 0, calls: expect.stringContaining('makeSecrets=true') });
    expect((await deploy('1')).calls).toContain('makeSecrets=false');
    expect(await deploy('0', 'resource list')).toEqual({
      code: 1,
      calls: expect.not.stringContaining('deployment'),
    });
  });

  test('stops the old version last, and not at all if the new one does not build', async () => {
    expect((await deploy('1')).calls).toMatch(
      /acr build --registry aregistry.*validate.*deactivate .* failpath--old .*group create/s,
    );
    expect(await deploy('1', 'acr build')).toEqual({
      code: 1,
      calls: expect.not.stringContaining('deactivate'),
    });
  });
});
