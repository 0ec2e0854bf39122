// Peak memory of `failpath import` on one large export: tsx bench/import-memory.ts [api|log-analytics|log] [MB]
import { spawnSync } from 'node:child_process';
import { createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify/sync';

const [kind = 'api', megabytes = '1024'] = process.argv.slice(2);

const guid = (n: number) =>
  `${(Math.imul(n, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0')}-0000-4000-8000-${String(n).padStart(12, '0')}`;

/** Ten activities to a run, over 200 pipelines. One run in twenty has a failure. */
function activityRun(n: number) {
  const run = Math.floor(n / 10) + 1;
  const start = Date.UTC(2026, 0, 1) + run * 120_000 + (n % 10) * 10_000;
  const failed = n % 190 === 0;
  const columns = Array.from({ length: 12 }, (_, index) => ({
    source: { name: `column_${index}`, type: 'String' },
    sink: { name: `column_${index}` },
  }));
  return {
    pipelineName: `pl_${run % 200}`,
    pipelineRunId: guid(run),
    activityName: `Copy ${n % 10}`,
    activityType: 'Copy',
    activityRunId: guid(n + 1e8),
    status: failed ? 'Failed' : 'Succeeded',
    activityRunStart: new Date(start).toISOString(),
    activityRunEnd: new Date(start + 9000).toISOString(),
    iterationHash: '',
    input: {
      source: { sqlReaderQuery: `select * from dbo.table_${n % 10}` },
      translator: { mappings: columns },
    },
    output: {
      rowsRead: n % 5000,
      rowsCopied: n % 5000,
      effectiveIntegrationRuntime: 'AutoResolveIntegrationRuntime',
    },
    error: failed ? { errorCode: '2200', message: `The table 'dbo.table_${n}' is locked.` } : null,
  };
}

function tableRow(n: number): Record<string, unknown> {
  const { activityRunStart, activityRunEnd, iterationHash, input, ...row } = activityRun(n);
  if (kind === 'log-analytics')
    return { TimeGenerated: activityRunEnd, Start: activityRunStart, End: activityRunEnd, input, ...row };
  const { pipelineName, pipelineRunId, activityName, status, error } = row;
  return {
    pipelineName,
    pipelineRunId,
    activityName,
    status,
    error: error?.message,
    loggedAt: activityRunEnd,
    input,
  };
}

function* content() {
  yield kind === 'api' ? '{"value":[' : stringify([Object.keys(tableRow(0))]);
  for (let [n, size] = [0, 0]; size < Number(megabytes) * 1024 ** 2; n++) {
    const text =
      kind === 'api'
        ? `${n ? ',' : ''}${JSON.stringify(activityRun(n))}`
        : stringify([Object.values(tableRow(n))]);
    size += text.length;
    yield text;
  }
  if (kind === 'api') yield ']}';
}

const folder = mkdtempSync(join(tmpdir(), 'failpath-memory-'));
try {
  await pipeline(content, createWriteStream(join(folder, 'export')));
  const atExit = `process.on('exit', () => { const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
    console.log('Peak memory', Math.round(maxRSS / 1024), 'MB; processor time', Math.round((userCPUTime + systemCPUTime) / 1e6), 's') })`;
  const { status } = spawnSync(
    process.execPath,
    [
      '--import',
      `data:text/javascript,${encodeURIComponent(atExit)}`,
      'dist/failpath.js',
      'import',
      join(folder, 'export'),
    ],
    { stdio: 'inherit', env: { ...process.env, FAILPATH_DATA_DIR: folder, DATABASE_URL: '' } },
  );
  process.exitCode = status ?? 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
