// The files of nights on which everything fails.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { chunk, range } from 'es-toolkit';
import { DAY, HOUR } from '@/lib/base/days';
import { makeGuid } from '@/lib/features/demo/script/random';

export const LOOP_RUN = makeGuid('the loop');

const SYLLABLES = ['ko', 'lu', 'mi', 'no', 'pu', 'ri', 'so', 'tu', 'vi', 'zo'];
const PIPELINES = 300;
const ROWS_IN_A_PAGE = 5000;

interface Failure {
  errorCode: string;
  message: string;
}

/** Without digits, which a signature masks, so that each name makes an incident of its own. */
const nameTable = (number: number) =>
  `orders_${String(number).replace(/\d/g, (digit) => SYLLABLES[+digit] ?? '')}`;

const makeCopyFailure = (code: string, text: string): Failure => ({
  errorCode: '2200',
  message: `ErrorCode=${code},'Type=Microsoft.DataTransfer.Common.Shared.HybridDeliveryException,Message=${text},Source=Microsoft.DataTransfer.ClientLibrary,'`,
});

const makeOwnFailure = (number: number) =>
  makeCopyFailure('SqlOperationFailed', `Writing ${nameTable(number)} broke a constraint.`);

const SERVER_DOWN = makeCopyFailure('SqlFailedToConnect', 'The database is not currently available.');

const formatTime = (seconds: number) => new Date(seconds * 1000).toISOString();
const getSecondsAgo = (ms: number) => Math.floor((Date.now() - ms) / 1000);

const makeRun = (runId: string, pipelineName: string, start: number, end: number, message: string) => ({
  ...{ runId, runGroupId: runId, pipelineName, status: 'Failed', message },
  ...{ runStart: formatTime(start), runEnd: formatTime(end) },
  invokedBy: { name: 'nightly', invokedByType: 'ScheduleTrigger' },
});

function makeRow(
  { runId, pipelineName }: { runId: string; pipelineName: string },
  [activityName, activityType]: readonly [string, string],
  [start, end]: [number, number],
  failure?: Failure,
  item?: number,
) {
  return {
    ...{ pipelineName, pipelineRunId: runId, activityName, activityType },
    activityRunId: makeGuid(runId, activityName, item),
    status: failure ? 'Failed' : 'Succeeded',
    ...{ activityRunStart: formatTime(start), activityRunEnd: formatTime(end) },
    durationInMs: (end - start) * 1000,
    iterationHash: item === undefined ? '' : `item-${item}`,
    error: failure ? { ...failure, failureType: 'UserError', target: activityName } : {},
    userProperties: item !== undefined && activityType === 'Copy' ? { Source: `dbo.${nameTable(item)}` } : {},
  };
}

function writeHistory(folder: string, runs: object[], rows: object[]) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'runs.json'), JSON.stringify({ value: runs }));
  writeFileSync(
    join(folder, 'activity-runs.json'),
    chunk(rows, ROWS_IN_A_PAGE)
      .map((value, page, all) =>
        JSON.stringify({ value, continuationToken: page < all.length - 1 ? 'next' : null }),
      )
      .join('\n'),
  );
}

const STEPS = {
  loop: ['Each table', 'ForEach'],
  copy: ['Copy table', 'Copy'],
  record: ['Record failure', 'SqlServerStoredProcedure'],
  rethrow: ['Fail the item', 'Fail'],
} as const;

const defineStep = ([name, type]: readonly [string, string], after?: [string, string], inner?: object[]) => ({
  ...{ name, type, typeProperties: { activities: inner } },
  dependsOn: after ? [{ activity: after[0], dependencyConditions: [after[1]] }] : [],
});

export const LOOP_SHAPES = ['foreach-logged', 'foreach-rethrow'] as const;
export type LoopShape = (typeof LOOP_SHAPES)[number];

/**
 * One run of a loop in which every second item fails. In `foreach-logged` each has an error of its own and a row in a
 * failure log. In `foreach-rethrow` all have the same error, which a handler records and throws again.
 */
export function writeLoop(folder: string, shape: LoopShape, items: number): void {
  const [isLogged, start] = [shape === 'foreach-logged', getSecondsAgo(12 * HOUR)];
  const getFailure = (item: number) => (isLogged ? makeOwnFailure(item) : SERVER_DOWN);
  const message = `Activity failed because an inner activity failed; Inner activity name: ${STEPS.copy[0]}, Error: ${getFailure(1).message}`;
  const end = start + items + 60;
  const run = makeRun(
    LOOP_RUN,
    'load_tables',
    start,
    end,
    `Operation on target ${STEPS.loop[0]} failed: ${message}`,
  );
  const rows = [makeRow(run, STEPS.loop, [start, end], { errorCode: 'ActionFailed', message })];
  const log = [
    ['pipeline_run_id', 'pipeline_name', 'failed_activity', 'error_code', 'error_message', 'logged_at_utc'],
  ];
  for (const item of range(items)) {
    const [at, failure] = [start + 1 + item, item % 2 ? getFailure(item) : undefined];
    rows.push(makeRow(run, STEPS.copy, [at, at + 15], failure, item));
    if (!failure) continue;
    if (isLogged)
      log.push([
        LOOP_RUN,
        run.pipelineName,
        STEPS.copy[0],
        'COPY_FAILED',
        failure.message,
        formatTime(at + 17),
      ]);
    else
      rows.push(
        makeRow(run, STEPS.record, [at + 16, at + 17], undefined, item),
        makeRow(run, STEPS.rethrow, [at + 18, at + 19], { ...failure, errorCode: 'COPY_FAILED' }, item),
      );
  }
  writeHistory(folder, [run], rows);
  if (isLogged) writeFileSync(join(folder, 'failures.csv'), stringify(log));

  const handlers = [
    defineStep(STEPS.record, [STEPS.copy[0], 'Failed']),
    defineStep(STEPS.rethrow, [STEPS.record[0], 'Completed']),
  ];
  const activities = [
    defineStep(STEPS.loop, undefined, [defineStep(STEPS.copy), ...(isLogged ? [] : handlers)]),
  ];
  writeFileSync(
    join(folder, 'pipeline.json'),
    JSON.stringify({ name: run.pipelineName, properties: { activities } }),
  );
}

/** Failed runs of one activity each over four weeks, no two with the same error. Each runbook matches one of them. */
export function writeIncidents(folder: string, incidents: number, runbooks: number): void {
  const played = range(incidents).map((number) => {
    const [start, failure] = [getSecondsAgo(HOUR + (number * 28 * DAY) / incidents), makeOwnFailure(number)];
    const message = `Operation on target ${STEPS.copy[0]} failed: ${failure.message}`;
    const run = makeRun(
      makeGuid('incident', number),
      `load_${number % PIPELINES}`,
      start,
      start + 20,
      message,
    );
    return { run, row: makeRow(run, STEPS.copy, [start + 1, start + 19], failure) };
  });
  writeHistory(
    folder,
    played.map(({ run }) => run),
    played.map(({ row }) => row),
  );
  const table = range(runbooks).map((number) => ({
    ...{ error_code: '', pipeline: '', pattern: `Writing ${nameTable(2 * number)} *constraint` },
    ...{
      title: `Mend ${nameTable(2 * number)}`,
      steps: 'Correct the rows at the source.',
      rerun: 'fix-first',
    },
  }));
  if (runbooks) writeFileSync(join(folder, 'runbooks.csv'), stringify(table, { header: true }));
}
