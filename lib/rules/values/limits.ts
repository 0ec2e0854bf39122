// Set well above real use. docs/limits.md states each one.

export const MB = 1024 ** 2;

export const LIMITS = {
  uploadBytes: 4096 * MB,
  uploadFiles: 20_000,
  importsPerMinute: 120,
  previewBytes: 32 * MB,
  unpackedBytes: 8192 * MB,
  /** An archive may unpack to this many times its size, or to `heldBytes` if that is more. */
  unpackRatio: 500,
  archiveDepth: 3,
  archiveEntries: 50_000,
  /** What has to be held in memory whole: a workbook's sheets, a Parquet row group, or a packed file read out of order. */
  heldBytes: 128 * MB,
  jsonDepth: 200,
  /** Together, these two keep the reading of one record within a heap of 256 MB. */
  jsonRecordCharacters: 20_000_000,
  jsonRecordValues: 400_000,
  definitionCharacters: 2_000_000,
  exitValueCharacters: 5_000_000,
  rowCharacters: 5_000_000,
  columns: 1000,
  rowsAboveHeader: 20,
  nameCharacters: 400,
  messageCharacters: 16_000,
  rejectedListed: 1000,
  rejectedKept: 100_000,
} as const;

export function formatSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 3);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['bytes', 'KB', 'MB', 'GB'][power]}`;
}
