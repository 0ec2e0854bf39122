// A Blob container holds what must be shared between machines, or outlive one: waiting uploads and backups.
import { Readable } from 'node:stream';
import { memoize } from 'es-toolkit';
import { UserError, getErrorMessage, isUserError } from './errors';
import { getText, numberAt } from './json';

const BLOCK_BYTES = 4 * 2 ** 20;
const BLOCKS_AT_ONCE = 4;

const openContainer = memoize(async (url: string) => {
  const [{ ContainerClient }, { ManagedIdentityCredential }] = await Promise.all([
    import('@azure/storage-blob'),
    import('@azure/identity'),
  ]);
  const credential = new ManagedIdentityCredential({ clientId: process.env.AZURE_CLIENT_ID });
  return new ContainerClient(url, credential, { retryOptions: { retryDelayInMs: 500 } });
});

function explain(error: unknown): never {
  if (isUserError(error)) throw error;
  const status = numberAt(error, 'statusCode');
  const cause = status
    ? getText(error, 'details', 'errorCode') || `status ${status}`
    : getErrorMessage(error).split('\n')[0];
  throw new UserError(
    'conflict',
    status === 401 || status === 403
      ? `The container in FAILPATH_STORAGE_URL refused this server (${cause}). Give its managed identity the role Storage Blob Data Contributor.`
      : `The container in FAILPATH_STORAGE_URL could not be used (${cause}).`,
  );
}

/** The blob appears only once it is whole. */
export async function writeBlob(container: string, name: string, bytes: AsyncIterable<Uint8Array>) {
  const blob = (await openContainer(container)).getBlockBlobClient(name);
  const stream = Readable.from(bytes, { objectMode: false });
  await blob
    .uploadStream(stream, BLOCK_BYTES, BLOCKS_AT_ONCE)
    .catch((error: unknown) => (error === stream.errored ? Promise.reject(error) : explain(error)))
    .finally(() => stream.destroy());
}

export const hasBlob = async (container: string, name: string) =>
  (await openContainer(container)).getBlobClient(name).exists().catch(explain);

/** A block at a time, so that a slow reader keeps no connection waiting. */
export async function* readBlob(container: string, name: string, start = 0, end = Infinity) {
  const blob = (await openContainer(container)).getBlobClient(name);
  const { contentLength = 0, etag } = await blob.getProperties().catch(explain);
  const last = Math.min(end, contentLength);
  for (let at = start; at < last; at += BLOCK_BYTES) {
    const count = Math.min(BLOCK_BYTES, last - at);
    yield await blob.downloadToBuffer(at, count, { conditions: { ifMatch: etag } }).catch(explain);
  }
}

export async function removeBlobs(container: string, prefix: string): Promise<void> {
  const client = await openContainer(container);
  try {
    for await (const { name } of client.listBlobsFlat({ prefix }))
      await client.getBlobClient(name).deleteIfExists();
  } catch (error) {
    explain(error);
  }
}
