import { page } from '@/app/_server/page';
import { hasRight } from '@/lib/auth/rights';
import { getAsset, requireAsset } from '@/lib/features/assets/get-asset';
import { isOthersAsset } from '@/lib/store/loaders/asset-writers';
import { AssetHeader } from './asset-header';
import { Lineage } from './lineage';
import { Loads } from './loads';
import { Periods } from './periods';
import { ReadyBy } from './ready-by';
import { Writers } from './writers';

export const metadata = { title: 'Asset' };

export default page('read', async ({ view, actor, params: { id = '' }, query }) => {
  const asset = await getAsset(view, id);
  const canDecide = hasRight(actor, 'decide') && !(await isOthersAsset(view, id));
  return (
    <>
      <AssetHeader view={view} asset={asset} canDecide={canDecide} />
      <Lineage view={view} asset={asset} />
      {!asset.follows && <Loads view={view} assetId={id} query={query} />}
      <ReadyBy view={view} asset={asset} canDecide={canDecide} />
      <Periods view={view} asset={await requireAsset(view, id)} query={query} />
      <Writers view={view} asset={asset} canDecide={canDecide} />
    </>
  );
});
