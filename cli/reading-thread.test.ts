import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { beforeEach, expect, it, vi } from 'vitest';
import { importFiles } from '@/lib/intake/files/import-files';
import { beginImport, getImport } from '@/lib/intake/files/import-history';
import { listLocalInputs } from '@/lib/intake/files/local-inputs';
import { addUpload, startUploaded } from '@/lib/intake/files/uploads';
import { judgePending } from '@/lib/judge/judge';
import { emptyTables, onBothDatabases } from '@/test/databases';
import { operator } from '@/test/estate';
import { knowledge, snapshot } from '@/test/snapshot';
import { failureLog, row, run } from '@/test/wire';
import { JOB_KINDS } from './job-handlers';
import { readOnThread } from './reading-thread';

const PASSWORD = 'Zq7vK2pXw9Lm';

// The spaces make it large enough for a thread. It has a row that is rejected, and it is cut short.
const HISTORY =
  `[${' '.repeat(3_000_000)}` +
  JSON.stringify([
    run('r0', 'Failed', 0, { parameters: { password: PASSWORD } }),
    row('r0', 'Load', 1, { error: `The server refused ${PASSWORD}.` }),
    row('', 'Load', 1),
    ...range(250).map((n) => row(`r${n % 10}`, `Copy ${n}`, 0)),
  ]).slice(1, -20);

onBothDatabases('reading on a thread', (db, location) => {
  let paths;
  beforeEach(() => {
    vi.stubEnv('FAILPATH_DATA_DIR', location.dataDir);
    vi.stubEnv('DATABASE_URL', location.databaseUrl ?? '');
    paths = ['history.json', 'log.csv'].map((name) => join(location.dataDir, name));
    writeFileSync(paths[0], HISTORY);
    writeFileSync(paths[1], failureLog({ runId: 'r1', step: 'Copy 1', message: 'No file.' }));
  });

  async function importWith(hooks, into = db) {
    const { id } = await beginImport(db, operator, {}, 'reading');
    const reports = await importFiles(into, listLocalInputs(paths), {}, { importId: id, ...hooks });
    await judgePending(db);
    const tables = ['RejectedRow', 'SecretMark', 'ImportedReading', 'ImportedFact'];
    const more = await snapshot(db, tables, (one) => ({ ...one, importId: '' }));
    return { reports, ...(await knowledge(db)), ...more };
  }

  it('stores and reports the same, and a secret still leaves the rest of its run', async () => {
    const threaded = await importWith({ read: readOnThread({ paths }) });
    expect(threaded.reports[0]).toMatchObject({
      rowCount: 251,
      rejectedCount: 1,
      error: expect.stringContaining('cut short'),
    });
    expect(JSON.stringify(threaded)).not.toContain(PASSWORD);
    await emptyTables(db);
    expect(threaded).toEqual(await importWith({}));
  });

  it('passes on an error of the thread or of the database', async () => {
    await expect(importWith({ read: readOnThread({ paths: ['gone'] }) })).rejects.toMatchObject({
      name: 'UserError',
      message: 'gone does not exist.',
    });
    const failing = { ...db, write: () => Promise.reject(new Error('lost')) };
    await expect(importWith({ read: readOnThread({ paths }), batchSize: 10 }, failing)).rejects.toThrow(
      'lost',
    );
  });

  it('reads an upload', async () => {
    const { id } = await beginImport(db, operator, {}, 'uploading');
    await addUpload(db, id, { path: 'history.json' }, [Buffer.from(HISTORY)]);
    await startUploaded(db, id);
    await JOB_KINDS.import.run(db, id);
    expect(await getImport(db, id)).toMatchObject({
      state: 'done',
      rowCount: 251,
      bytesRead: HISTORY.length,
    });
  });
});
