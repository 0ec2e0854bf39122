import { buffer } from 'node:stream/consumers';
import { UserError, badInput, isUserError, messageOf } from '@/lib/errors';
import type { InputFile } from './input-file';
import { LIMITS, sizeText } from './limits';

export type Seekable = Required<Pick<InputFile, 'size' | 'range'>>;

export const tooLarge = (message: string) => new UserError('too-large', message);

/** A library's complaint about bytes, as an error that names the kind of file. */
export const damaged = (kind: string, error: unknown) =>
  isUserError(error) ? error : badInput(`It is a damaged ${kind}: ${messageOf(error).slice(0, 200)}`);

export async function wholeOf(file: InputFile): Promise<Buffer> {
  async function* bounded() {
    let size = 0;
    for await (const bytes of file.bytes()) {
      if (Math.max(file.size, (size += bytes.length)) > LIMITS.heldBytes)
        throw tooLarge(`It is larger than ${sizeText(LIMITS.heldBytes)}. Unpack it, or save it as CSV.`);
      yield bytes;
    }
  }
  return buffer(bounded());
}

/** Zip and Parquet keep their index at the end. What comes out of an archive has to be held to be read so. */
export async function seekable(file: InputFile): Promise<Seekable> {
  if (file.range) return { size: file.size, range: file.range };
  const whole = await wholeOf(file);
  return {
    size: whole.length,
    async *range(start, end) {
      yield whole.subarray(start, end);
    },
  };
}

/** The first bytes, one character each. */
export async function signatureOf(file: InputFile): Promise<string> {
  let start = '';
  for await (const bytes of file.bytes()) {
    start += String.fromCharCode(...bytes.subarray(0, 4));
    if (start.length >= 4) break;
  }
  return start;
}
