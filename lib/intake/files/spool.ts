import { createCipheriv, createDecipheriv, hkdfSync } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readBlob, removeBlobs, writeBlob } from '@/lib/base/blob-storage';
import { getInstallSecret, readConfig } from '@/lib/base/config';
import { UserError } from '@/lib/base/errors';
import { LIMITS } from '@/lib/rules/values/limits';

// An upload waits for the worker in the Blob container, or else in the data folder.
// It has not been redacted yet, so it is encrypted, and never goes into the database or a backup.

const folderOf = (importId: string) => join(readConfig().dataDir, 'uploads', importId);
const prefixOf = (importId: string) => `uploads/${importId}/`;

// Each file has its own key, so the counter can start at zero.
const cipherFor = (fileId: string, block = 0) =>
  [
    'aes-256-ctr',
    Buffer.from(hkdfSync('sha256', getInstallSecret(), fileId, 'upload', 32)),
    Buffer.from(block.toString(16).padStart(32, '0'), 'hex'),
  ] as const;

export const makeUploadTooLargeError = () =>
  new UserError(
    'too-large',
    'A file can be at most 4 GB. Nothing of it was stored. Split it, or use `failpath import`.',
  );

/** Returns the number of bytes written. */
export async function writeSpooled(
  importId: string,
  fileId: string,
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<number> {
  const { storageUrl } = readConfig();
  const cipher = createCipheriv(...cipherFor(fileId));
  let size = 0;
  async function* encrypt() {
    for await (const bytes of body) {
      if ((size += bytes.length) > LIMITS.uploadBytes) throw makeUploadTooLargeError();
      yield cipher.update(bytes);
    }
  }
  if (storageUrl) await writeBlob(storageUrl, prefixOf(importId) + fileId, encrypt());
  else {
    await mkdir(folderOf(importId), { recursive: true, mode: 0o700 });
    await writeFile(join(folderOf(importId), fileId), encrypt());
  }
  return size;
}

/** The cipher's counter goes up by one every 16 bytes, so reading can start anywhere. */
export async function* readSpooled(
  importId: string,
  fileId: string,
  start = 0,
  end = Infinity,
): AsyncGenerator<Uint8Array> {
  if (end <= start) return;
  const decipher = createDecipheriv(...cipherFor(fileId, Math.floor(start / 16)));
  decipher.update(Buffer.alloc(start % 16));
  const { storageUrl } = readConfig();
  const stream: AsyncIterable<Uint8Array> = storageUrl
    ? readBlob(storageUrl, prefixOf(importId) + fileId, start, end)
    : createReadStream(join(folderOf(importId), fileId), { start, end: end - 1 });
  for await (const bytes of stream) yield decipher.update(bytes);
}

export async function removeSpooled(importId: string): Promise<void> {
  const { storageUrl } = readConfig();
  if (storageUrl) await removeBlobs(storageUrl, prefixOf(importId));
  await rm(folderOf(importId), { recursive: true, force: true });
}
