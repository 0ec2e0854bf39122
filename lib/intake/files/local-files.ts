import { closeSync, openSync, readSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { badInput, getErrorMessage } from '@/lib/base/errors';
import type { InputFile } from '@/lib/rules/formats/input/input-file';

export interface LocalFile extends InputFile {
  /** Given by name, rather than found in a folder. */
  named: boolean;
}

const IGNORED_FOLDERS = new Set(['.git', 'node_modules']);

const PIECE_BYTES = 64 * 1024;

// Not a stream: a repository holds hundreds of small files, and setting one up costs more than reading them.
async function* bytesOf(path: string, start = 0, end = Infinity): AsyncGenerator<Uint8Array> {
  let handle: number | undefined;
  try {
    handle = openSync(path, 'r');
    for (let position = start; position < end;) {
      const piece = Buffer.allocUnsafe(Math.min(PIECE_BYTES, end - position));
      const length = readSync(handle, piece, 0, piece.length, position);
      if (!length) return;
      position += length;
      yield piece.subarray(0, length);
    }
  } catch (error) {
    throw badInput(`It cannot be read: ${getErrorMessage(error)}`);
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}

function localFile(path: string, named: boolean): LocalFile | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  return {
    path: path.split(sep).join('/'),
    named,
    size: stats.size,
    modifiedAt: stats.mtime,
    bytes: () => bytesOf(path),
    range: (start, end) => bytesOf(path, start, end),
    sibling: (name) => localFile(join(dirname(path), name), false),
  };
}

/** The files at some paths, and in the folders among them. */
export function listLocalFiles(paths: string[]): LocalFile[] {
  const visited = new Set<string>();
  function find(path: string, named: boolean): LocalFile[] {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats && named) throw badInput(`${path} does not exist.`);
    if (!stats?.isDirectory()) {
      const file = localFile(path, named);
      if (!file && named) throw badInput(`${path} is not a file or a folder.`);
      return file ? [file] : [];
    }
    if (visited.has(realpathSync(path))) return [];
    visited.add(realpathSync(path));
    return readdirSync(path)
      .sort()
      .filter((name) => !IGNORED_FOLDERS.has(name))
      .flatMap((name) => find(join(path, name), false));
  }
  return paths.flatMap((path) => find(path, true));
}
