import { route } from '@/app/_server/route';
import { Discovery, discoverPlaces } from '@/lib/intake/credentials/discover';

export const POST = route(
  {
    right: 'administer',
    summary: 'List the factories, Synapse workspaces and Fabric workspaces that a credential can see.',
    reply: Discovery,
  },
  ({ db, params: { id = '' } }) => discoverPlaces(db, id),
);
