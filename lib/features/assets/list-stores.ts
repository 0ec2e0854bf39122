import { sortBy, uniqBy } from 'es-toolkit';
import { sql } from '@/lib/db';
import type { View } from '@/lib/view/view';
import { loadAssetOutlines } from './states';

/** The databases and storage accounts that hold a known asset, each with one such asset. */
export async function listStores(view: View) {
  const held = (await loadAssetOutlines(view, sql`a."kind" IN ('table', 'folder')`)).filter(
    ({ store }) => store,
  );
  return uniqBy(sortBy(held, ['store', 'id']), ({ host, database }) => `${host}/${database}`).map(
    ({ store, id }) => ({ store, assetId: id }),
  );
}
