/** A file with its path beneath the folder that was dropped or chosen. A Fabric definition is named by its folder. */
export interface ChosenFile {
  path: string;
  file: File;
}

const IGNORED = /(^|\/)(\.git|node_modules)(\/|$)|(^|\/)\.DS_Store$/;

export const pickedFiles = (files: FileList | null): ChosenFile[] =>
  [...(files ?? [])]
    .map((file) => ({ file, path: file.webkitRelativePath || file.name }))
    .filter(({ path }) => !IGNORED.test(path));

async function filesUnder(entry: FileSystemEntry): Promise<ChosenFile[]> {
  const path = entry.fullPath.slice(1);
  if (IGNORED.test(path)) return [];
  if (entry.isFile)
    return [{ path, file: await new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends)) }];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: ChosenFile[] = [];
  // A browser lists a folder a hundred entries at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (!entries.length) return found;
    for (const inner of entries) found.push(...(await filesUnder(inner)));
  }
}

export async function droppedFiles({ items, files }: DataTransfer): Promise<ChosenFile[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length ? (await Promise.all(entries.map(filesUnder))).flat() : pickedFiles(files);
}
