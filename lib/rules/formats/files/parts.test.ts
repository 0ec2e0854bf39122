import { gzipSync } from 'node:zlib';
import { range } from 'es-toolkit';
import { unzipSync, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { exampleBytes, readOne, readParts } from '@/test/examples';
import { definition, file, run } from '@/test/wire';

const LOG = 'run_id,error_message\nr1,boom\n';
const zip = (files, options) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)])),
      options,
    ),
  );

describe('an archive', () => {
  it('gives each file under its own name, and lists what it does not know', async () => {
    const archive = zip({
      'pl_a.DataPipeline/.platform': '{"metadata":{"displayName":"Orders"}}',
      'pl_a.DataPipeline/pipeline-content.json': JSON.stringify({ properties: definition([]).properties }),
      'log.csv.gz': gzipSync(LOG),
      'log.xlsx': exampleBytes('failure-logs/ops_pipeline_failures.xlsx'),
      'notes.txt': 'hello',
      '__MACOSX/._log.csv': 'x',
    });
    const parts = await readParts(file(archive, 'all.zip'));
    expect(parts.map(({ file, format }) => [file, format])).toEqual([
      ['all.zip/pl_a.DataPipeline/pipeline-content.json', 'definition'],
      ['all.zip/log.csv.gz', 'failure-log'],
      ['all.zip/log.xlsx', 'ops_pipeline_failures'],
      ['all.zip/notes.txt', null],
    ]);
    expect(parts[0].facts[0].reference.name).toBe('Orders');
  });

  it('is found out when a byte of it has changed', async () => {
    const archive = zip({ 'log.csv': LOG }, { level: 0 });
    archive.write('B', archive.indexOf('boom'));
    expect(await readOne(archive)).toMatchObject({ facts: [], error: expect.stringContaining('checksum') });
  });

  it.each([
    ['gzip', gzipSync(LOG).subarray(0, 20)],
    ['zip', zip({ 'log.csv': LOG }).subarray(0, 60)],
    ['Parquet', exampleBytes('failure-logs/ops_pipeline_failures.parquet').subarray(0, 900)],
  ])('is called a damaged %s file when it is cut short', async (kind, bytes) => {
    expect((await readOne(bytes)).error).toContain(`damaged ${kind} file`);
  });
});

describe('a limit', () => {
  /** A zip whose index says that its first file unpacks to this size. */
  function declaring(archive, size) {
    archive.writeUInt32LE(size, archive.indexOf('PK\x01\x02') + 24);
    return archive;
  }
  /** A zip whose last record says that it holds this many files. */
  function listing(archive, count) {
    archive.writeUInt16LE(count, archive.indexOf('PK\x05\x06') + 10);
    return archive;
  }
  const workbook = () => zip(unzipSync(exampleBytes('failure-logs/ops_pipeline_failures.xlsx')));

  it.each([
    ['unpacked size', () => declaring(zip({ 'log.csv': LOG }), 2 ** 31), 'unpacks to more than 128 MB'],
    ['a size that a zip understates', () => declaring(zip({ 'log.csv': LOG.repeat(99) }), 10), 'damaged zip'],
    ["a workbook's size", () => declaring(workbook(), 2 ** 28), 'more than 128 MB'],
    ['files in a zip', () => listing(zip({ 'log.csv': LOG }), 50_001), 'more than 50000 files'],
    ['nested archives', () => gzipSync(gzipSync(gzipSync(gzipSync(LOG)))), 'nested more than 3 deep'],
    ['nested JSON', () => `{"a":${'['.repeat(300)}${']'.repeat(300)}}`, 'nested more than 200 deep'],
    [
      'columns',
      () => JSON.stringify(Object.fromEntries(Array.from({ length: 1001 }, (_, n) => [`c${n}`, 1]))),
      '1000 columns',
    ],
    ["a record's length", () => `[{"runId":"${'x'.repeat(20_100_000)}"}]`, 'line 1 is larger than 20 MB'],
    ["a record's values", () => `[{"runId":[${'{},'.repeat(300_000)}0]}]`, 'has more than 400,000 values'],
    ["a row's length", () => `run_id,error\nr1,"${'x'.repeat(5_100_000)}"`, 'line 2 is larger than 5 MB'],
  ])('on %s is named', async (_, content, cause) => {
    expect(await readOne(content())).toMatchObject({ facts: [], error: expect.stringContaining(cause) });
  });

  it('on what a gzip file unpacks to stops the reading, and keeps the rows before it', async () => {
    // Gzip members may follow one another.
    const padding = gzipSync(' '.repeat(2 ** 20));
    const content = Buffer.concat([
      gzipSync(`[${JSON.stringify(run('r1', 'Failed', 0))},`),
      ...Array(130).fill(padding),
    ]);
    expect(await readOne(content)).toMatchObject({
      rowCount: 1,
      error: expect.stringContaining('unpacks to more than 128 MB'),
    });
  });

  it('on rows that wait for the day and month order names the option, and stores no guess', async () => {
    const rows = range(21).map((n) => `r${n},${'x '.repeat(500_000)},03/04/2026 10:00\n`);
    const content = `run_id,error_message,failed_at\n${rows.join('')}last,boom,25/04/2026 10:00\n`;
    expect(await readOne(content)).toMatchObject({
      facts: [],
      error: expect.stringContaining('--date-order'),
    });
  });

  it('on listing rejected rows leaves them all counted', async () => {
    const { rejected, rejectedCount } = await readOne(`run_id,error,time\n${'r1,boom,never\n'.repeat(1200)}`);
    expect([rejected.length, rejectedCount]).toEqual([1000, 1200]);
  });

  it('cuts a long message, and rejects a long name', async () => {
    const { facts, rejected } = await readOne([
      run('r1', 'Failed', 0, { message: 'x '.repeat(20_000) }),
      run('r2', 'Failed', 0, { pipelineName: 'p'.repeat(401) }),
    ]);
    expect(facts.map((fact) => fact.run.message.length)).toEqual([16_001]);
    expect(rejected[0].reason).toContain('400 characters');
  });
});
