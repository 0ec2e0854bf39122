import { badInput } from '@/lib/errors';
import type { JsonObject } from '@/lib/json';
import type { Fact } from './facts';
import type { Mapping } from './mapping';
import type { ReadOptions } from './options';

export const ENCODINGS = ['utf-8', 'utf-16le', 'utf-16be', 'windows-1252'] as const;

/** A file on disk or an upload. Paths use forward slashes. */
export interface InputFile {
  path: string;
  size: number;
  modifiedAt: Date;
  bytes(): AsyncIterable<Uint8Array>;
  /** The bytes from `start` up to but not including `end`, if the file can be read out of order. */
  range?: (start: number, end: number) => AsyncIterable<Uint8Array>;
  sibling(name: string): InputFile | undefined;
}

/** What a reader finds as it goes through a file. */
export type Finding =
  | { format: string | null; columns?: string[]; mapping?: Record<string, string>; logMapping?: Mapping }
  | { fact: Fact }
  | { rejected: { line: number; reason: string }; values?: JsonObject }
  | { ignored: string }
  | { line: number; cells: string[] };

/** One table or document: a file, a file in an archive, or a sheet. */
export interface Part {
  path: string;
  findings: AsyncIterable<Finding>;
}

export async function* textOf(file: InputFile, { encoding = 'utf-8' }: ReadOptions): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = (bytes?: Uint8Array) => {
    try {
      return decoder.decode(bytes, { stream: !!bytes });
    } catch {
      throw badInput(
        `It is not ${encoding.toUpperCase()} text. Save it as UTF-8, or name its encoding (--encoding utf-16le or windows-1252).`,
      );
    }
  };
  for await (const bytes of file.bytes()) yield decode(bytes);
  yield decode();
}

/** Reads about `length` characters from the start of a file. */
export async function headOf(file: InputFile, options: ReadOptions, length: number): Promise<string> {
  let head = '';
  for await (const text of textOf(file, options)) {
    head += text;
    if (head.length >= length) break;
  }
  return head;
}
