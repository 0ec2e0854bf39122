import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { onTestFinished } from 'vitest';

const PARQUET_TYPES = { string: 'STRING', long: 'INT64', timestamp: 'TIMESTAMP' };

/** A Delta table in a temporary folder that lasts as long as the test. `columns` gives each name's Delta type. */
export function newDeltaTable(columns, { protocol = { minReaderVersion: 1 }, partitionColumns = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'failpath-delta-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  let version = 0;

  function put(path, content) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  const commit = (...actions) =>
    put(
      `_delta_log/${String(version++).padStart(20, '0')}.json`,
      actions.map((action) => JSON.stringify(action)).join('\n'),
    );

  /** Writes a data file and gives its `add` action, uncommitted. */
  function write(rows, more) {
    const path = `part-${randomUUID()}.parquet`;
    const columnData = Object.entries(columns)
      .filter(([name]) => !partitionColumns.includes(name))
      .map(([name, type]) => ({
        name,
        type: PARQUET_TYPES[type],
        data: rows.map((row) => row[name] ?? null),
      }));
    const bytes = Buffer.from(parquetWriteBuffer({ columnData }));
    put(path, bytes);
    return { path, size: bytes.length, modificationTime: Date.now(), partitionValues: {}, ...more };
  }

  function append(rows, more) {
    const add = write(rows, more);
    commit({ add });
    return add;
  }

  const fields = Object.entries(columns).map(([name, type]) => ({
    name,
    type,
    nullable: true,
    metadata: {},
  }));
  commit(
    { protocol },
    {
      metaData: {
        id: randomUUID(),
        schemaString: JSON.stringify({ type: 'struct', fields }),
        partitionColumns,
      },
    },
  );
  return { folder, put, commit, write, append };
}
