import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { generate } from 'selfsigned';

// Each month has a new one. Test processes inherit the choice, since the month may end while they run.
const month = (process.env.TEST_CERTIFICATE_MONTH ??= new Date().toISOString().slice(0, 7));
const folder = join(tmpdir(), `failpath-test-certificate-${userInfo().uid}-${month}`);

/** Azure's libraries send tokens over TLS only. A process trusts the stand-ins when NODE_EXTRA_CA_CERTS names `cert`. */
export const CERTIFICATE_FILES = { cert: join(folder, 'cert.pem'), key: join(folder, 'key.pem') };

export async function makeCertificate() {
  if (existsSync(folder)) return;
  const altNames = [
    { type: 7, ip: '127.0.0.1' },
    { type: 2, value: 'localhost' },
    // The own host of a Fabric workspace whose id starts with "ab".
    { type: 2, value: '*.zab.w.localhost' },
  ];
  const pems = await generate([{ name: 'commonName', value: 'Failpath tests' }], {
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames }],
  });
  const draft = `${folder}-${process.pid}`;
  mkdirSync(draft, { mode: 0o700 });
  writeFileSync(join(draft, 'cert.pem'), pems.cert);
  writeFileSync(join(draft, 'key.pem'), pems.private);
  if (!existsSync(folder)) renameSync(draft, folder);
}

/** Options for `https.createServer`. */
export const serverCertificate = () => ({
  cert: readFileSync(CERTIFICATE_FILES.cert, 'utf8'),
  key: readFileSync(CERTIFICATE_FILES.key, 'utf8'),
});

/** Runs before the test processes start, which is when Node reads these. */
export async function setup() {
  await makeCertificate();
  process.env.NODE_EXTRA_CA_CERTS = CERTIFICATE_FILES.cert;
  process.env.NO_PROXY = '127.0.0.1,localhost,.localhost';
}
