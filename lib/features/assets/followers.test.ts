import { expect, test } from 'vitest';
import { storeFacts } from '@/lib/store/facts/store-facts';
import { judgePending } from '@/lib/judge/judge';
import { openView } from '@/lib/view/view';
import { onSqlite } from '@/test/databases';
import { load } from '@/test/estate';
import { id, job } from '@/test/fabric-wire';
import { at } from '@/test/wire';
import { requireAsset } from './get-asset';
import { findAssetOutlines } from './list-assets';

const item = (type, name) => ({ id: id(name), type, name, workspaceId: 'w', workspace: 'Sales' });
const relation = (name, relationType, on) => ({ itemId: id(name), relationType, dependentOnItemId: id(on) });

onSqlite('lakehouses with shortcuts to each other', (db) => {
  test.each(['north', 'south'])(
    'all lack a load that %s missed, whichever is asked about',
    async (loaded) => {
      const nights = [
        job('n0', 'load', 0, 1, [['Copy', 0, { error: 'Disk broke' }]], { status: 'Failed' }),
        job('n1', 'load', 1440, 1441, [['Copy', 1440]]),
      ];
      await load(
        db,
        { value: nights.map(({ run }) => run) },
        { value: nights.flatMap((one) => one.activities) },
      );
      const sighting = {
        scope: 'relations',
        seenAt: at(0),
        items: [
          item('DataPipeline', 'load'),
          ...['north', 'south'].flatMap((name) => [
            item('Lakehouse', name),
            item('Report', `${name} report`),
          ]),
        ],
        relations: [
          relation('load', 'PushData', loaded),
          relation('north', 'Shortcut', 'south'),
          relation('south', 'Shortcut', 'north'),
          ...['north', 'south'].map((name) => relation(`${name} report`, 'Datasource', name)),
        ],
      };
      await db.write((tx) => storeFacts(tx, [{ kind: 'items', sighting }], 'backfill'));
      await judgePending(db);

      const view = await openView(db, at(1500));
      const listed = await findAssetOutlines(view, {});
      const alone = await Promise.all(listed.map((asset) => requireAsset(view, asset.id)));
      expect([...listed, ...alone].map(({ state }) => state)).toEqual(Array(8).fill('gaps'));
    },
  );
});
