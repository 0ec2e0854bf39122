// A factory whose pipelines copy tables of one database, for the tests of assets. Days count from Monday 2 March 2026.
import assert from 'node:assert/strict';
import { describeAssets, findAssetOutlines, findAssets } from '@/lib/features/assets/list-assets';
import { openView } from '@/lib/view/view';
import { CATALOG, tableAt } from './catalog';
import { load } from './estate';
import { NEXT_DAY, activity, at, definition, row, run } from './wire';

export const OFFLINE = "The Self-hosted Integration Runtime 'gateway-1' is offline.";

/** An insert, unless `sink` says otherwise. */
export const append = (from, to, { name = 'Copy', after = {}, sink = {}, source = {} } = {}) =>
  activity(
    name,
    'Copy',
    after,
    { source: { type: 'AzureSqlSource', ...source }, sink: { type: 'AzureSqlSink', ...sink } },
    { inputs: [tableAt(...from.split('.'))], outputs: [tableAt(...to.split('.'))] },
  );

export const reload = (from, to, more = {}) =>
  append(from, to, { ...more, sink: { preCopyScript: `TRUNCATE TABLE ${to}` } });

export const pipelineFiles = (pipelines) => [
  ...CATALOG,
  ...Object.entries(pipelines).map(([name, steps]) => definition(steps, name)),
];

export const hour = (day, hours) => day * NEXT_DAY + hours * 60;

/** A run whose steps take a minute each. A step is its name, or its name and the options of its row. */
export function ran(pipelineName, id, start, steps = ['Copy'], { status, ...more } = {}) {
  const rows = steps.map((step, index) => {
    const [name, options] = [step].flat();
    return row(id, name, start + index, { pipelineName, output: { rowsCopied: 1000 }, ...options });
  });
  const outcome = status ?? (rows.some((one) => one.status === 'Failed') ? 'Failed' : 'Succeeded');
  const runEnd = outcome === 'InProgress' ? null : at(start + Math.max(rows.length, 1)).toISOString();
  return [run(id, outcome, start, { pipelineName, runEnd, ...more }), ...rows];
}

export const failed = (pipelineName, id, start, more) =>
  ran(pipelineName, id, start, [['Copy', { error: OFFLINE }]], more);

/** Imports runs, as `ran` gives them. */
export function loadRuns(db, ...runs) {
  const rows = runs.flatMap(([, ...own]) => own);
  return load(
    db,
    runs.map(([first]) => first),
    ...(rows.length ? [rows] : []),
  );
}

export async function assetsAt(db, minutes, filter = {}) {
  const view = await openView(db, at(minutes));
  const assets = await describeAssets(view, await findAssets(view, filter));
  // Lists count and rank by the outlines, which are read in another way.
  const outline = (all) => all.map(({ id, name, store, state }) => [id, name, store, state]).sort();
  assert.deepEqual(outline(await findAssetOutlines(view, filter)), outline(assets));
  return Object.fromEntries(assets.map((asset) => [asset.name, asset]));
}

export const statesAt = async (db, minutes, filter) =>
  Object.fromEntries(
    Object.values(await assetsAt(db, minutes, filter)).map(({ name, state }) => [name, state]),
  );

export const pipelineIdOf = async (db, name) =>
  (await db.client.pipeline.findFirstOrThrow({ where: { name } })).id;
