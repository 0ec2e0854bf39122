import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ContainerClient } from '@azure/storage-blob';
import { CERTIFICATE_FILES } from '../certificate';

const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** A token whose audience Azurite checks, as OneLake does. */
export function storageToken(scope) {
  const now = Math.floor(Date.now() / 1000);
  const claims = {
    aud: scope.replace('/.default', ''),
    iss: 'https://sts.windows.net/tenant/',
    iat: now,
    nbf: now - 60,
    exp: now + 3600,
  };
  return `${encoded({ alg: 'none', typ: 'JWT' })}.${encoded(claims)}.`;
}

/** Azurite on loopback, with TLS and Entra tokens, and one container standing for a workspace. */
export async function startOneLake() {
  const flags =
    '--disableTelemetry --skipApiVersionCheck --inMemoryPersistence --silent --oauth basic --blobHost 127.0.0.1 --blobPort 0';
  const main = createRequire(import.meta.url).resolve('azurite/dist/src/blob/main.js');
  const child = spawn(
    process.execPath,
    [main, ...flags.split(' '), '--cert', CERTIFICATE_FILES.cert, '--key', CERTIFICATE_FILES.key],
    {
      cwd: tmpdir(),
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  let origin;
  for await (const line of createInterface(child.stdout))
    if ((origin = /listens on (\S+)/.exec(line)?.[1])) break;

  const workspace = `${origin}/devstoreaccount1/sales`;
  const container = new ContainerClient(workspace, {
    getToken: async () => ({
      token: storageToken('https://storage.azure.com'),
      expiresOnTimestamp: Date.now() + 3_600_000,
    }),
  });
  await container.create();

  return {
    workspace,
    container,
    /** Copies what is new in a folder to a path in the workspace, and gives its address. */
    async upload(folder, path) {
      for (const name of readdirSync(folder, { recursive: true })) {
        const blob = container.getBlockBlobClient(`${path}/${name}`);
        if (statSync(join(folder, name)).isFile() && !(await blob.exists()))
          await blob.uploadData(readFileSync(join(folder, name)));
      }
      return `${workspace}/${path}`;
    },
    async close() {
      child.kill('SIGKILL');
      await once(child, 'exit');
    },
  };
}
