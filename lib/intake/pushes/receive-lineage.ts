import { z } from 'zod';
import type { Actor } from '@/lib/auth/rights';
import { MINUTE } from '@/lib/base/days';
import { badInput, isUserError } from '@/lib/base/errors';
import { hashOf } from '@/lib/base/hash';
import type { Db, Tx } from '@/lib/db';
import { getAssetId, nameAsset } from '@/lib/rules/assets/names';
import { listKnownItems } from '@/lib/rules/assets/relations';
import { type RelatedItem, type ReportedTarget, getItemAssetKind } from '@/lib/rules/facts/lineage';
import {
  ANY_WAREHOUSE,
  type Dataset,
  type LineageEvent,
  readLineageEvent,
} from '@/lib/rules/formats/records/open-lineage';
import { cleanMessage } from '@/lib/rules/values/fields';
import { storeReport } from '@/lib/store/facts/store-lineage';
import { isLoadedByOthers } from '@/lib/store/loaders/asset-writers';
import { loadItemSightings } from '@/lib/store/loaders/lineage';
import { type BoundWorkspace, confineToken } from './workspace';

export const LineagePush = z
  .looseObject({}, 'The body must be one OpenLineage event, as a JSON object.')
  .describe('An OpenLineage run event.');

/** A load from the future would hide every failure until then. */
const CLOCK_SLACK = 10 * MINUTE;

function readEvent(body: unknown, now: Date): LineageEvent | null {
  try {
    const event = readLineageEvent(body);
    if (event && event.at.getTime() > now.getTime() + CLOCK_SLACK)
      throw badInput('its eventTime is in the future');
    return event;
  } catch (error) {
    if (!isUserError(error)) throw error;
    throw badInput(`The event cannot be used: ${cleanMessage(error.message, 400)}. Nothing was stored.`);
  }
}

const isKnownByName = ({ host = '' }: Dataset) => host === ANY_WAREHOUSE || host.includes('/');

/** Definitions know a lakehouse or a warehouse by its id, and an event may give only its name. */
function findStore({ host, database }: Dataset, stores: RelatedItem[], own: BoundWorkspace) {
  const [only, another] = stores.filter(({ name, type, workspace, workspaceId }) =>
    host === ANY_WAREHOUSE
      ? name.toLowerCase() === database && [workspace, workspaceId].some(own.includes)
      : [workspace, workspaceId].some((place) => `${place}/${name}.${type}`.toLowerCase() === host),
  );
  return another ? undefined : only;
}

async function createPlacer(tx: Tx, { reads, writes }: LineageEvent, own: BoundWorkspace) {
  const sightings = [...reads, ...writes].some(isKnownByName) ? await loadItemSightings(tx) : [];
  const stores = [...listKnownItems(sightings).values()].filter(
    ({ type }) => getItemAssetKind(type) === 'store',
  );
  return (dataset: Dataset): ReportedTarget => {
    const { workspace = '', database, ...target } = dataset;
    const store = isKnownByName(dataset) ? findStore(dataset, stores, own) : undefined;
    // Two workspaces may each have a warehouse of one name.
    const host = target.host === ANY_WAREHOUSE ? `${own.name.toLowerCase()}/warehouse` : target.host;
    return {
      ...target,
      ...(store ? { host: store.id } : { ...(host && { host }), ...(database && { database }) }),
      ...(own.excludes(workspace) && { foreign: true }),
    };
  };
}

/** Outside OneLake no address says whose a table is, so it belongs to the workspaces whose pipelines load it. */
async function markOthers(
  tx: Tx,
  writes: Dataset[],
  place: (dataset: Dataset) => ReportedTarget,
  own: BoundWorkspace,
) {
  const marked: ReportedTarget[] = [];
  for (const dataset of writes) {
    const target = place(dataset);
    const asset = !dataset.workspace && nameAsset(target, own.name);
    const isOthers = asset && (await isLoadedByOthers(tx, getAssetId(asset), (name) => !own.excludes(name)));
    marked.push(isOthers ? { ...target, foreign: true } : target);
  }
  return marked;
}

/** Stores the names in an OpenLineage event. Sending it twice changes nothing. */
export async function receiveLineage(db: Db, token: Actor, body: unknown, now: Date) {
  const event = readEvent(body, now);
  if (!event) return { added: false, inputs: 0, outputs: 0 };
  const { runId, at, workspaceId, reads, writes, ...said } = event;
  const added = await db.write(async (tx) => {
    const claims = { runIds: [said.ownerId], places: [[workspaceId]], binds: true };
    const own = await confineToken(tx, token, claims);
    const place = await createPlacer(tx, event, own);
    const report = {
      ...{ key: hashOf(own.boundTo.toLowerCase(), runId), workspace: own.name.toLowerCase() },
      ...{ ...said, firstAt: at, lastAt: at },
      ...{ reads: reads.map(place), writes: await markOthers(tx, writes, place, own) },
    };
    return storeReport(tx, report, 'live');
  });
  return { added, inputs: reads.length, outputs: writes.length };
}
