import { createCipheriv, createDecipheriv, hkdfSync } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline as connect } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { installSecret, readConfig } from '@/lib/config';
import { UserError } from '@/lib/errors';

// An upload waits here for the worker. It has not been redacted yet, so it is encrypted.

export const MAX_UPLOAD_BYTES = 4 * 1024 ** 3;

const folderOf = (importId: string) => join(readConfig().dataDir, 'uploads', importId);

// Each file has its own key, so the counter can start at zero.
const cipherFor = (fileId: string) =>
  [
    'aes-256-ctr',
    Buffer.from(hkdfSync('sha256', installSecret(), fileId, 'upload', 32)),
    Buffer.alloc(16),
  ] as const;

export const tooLarge = () =>
  new UserError('too-large', 'A file can be at most 4 GB. Split it, or use `failpath import`.');

/** Returns the number of bytes written. */
export async function writeSpooled(
  importId: string,
  fileId: string,
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<number> {
  await mkdir(folderOf(importId), { recursive: true, mode: 0o700 });
  let size = 0;
  async function* counted() {
    for await (const bytes of body) {
      if ((size += bytes.length) > MAX_UPLOAD_BYTES) throw tooLarge();
      yield bytes;
    }
  }
  await pipeline(
    counted,
    createCipheriv(...cipherFor(fileId)),
    createWriteStream(join(folderOf(importId), fileId)),
  );
  return size;
}

export const readSpooled = (importId: string, fileId: string): AsyncIterable<Uint8Array> =>
  connect(
    createReadStream(join(folderOf(importId), fileId)),
    createDecipheriv(...cipherFor(fileId)),
    () => {},
  );

export const removeSpooled = (importId: string) => rm(folderOf(importId), { recursive: true, force: true });
