import { partition, uniqBy } from 'es-toolkit';
import { z } from 'zod';
import type { Actor } from '@/lib/auth/rights';
import { type JsonObject, getText } from '@/lib/base/json';
import { validate } from '@/lib/base/validate';
import type { Db } from '@/lib/db';
import { SourceInput, writeSource } from '@/lib/intake/sources/save';
import { findSourceOf, readPlace } from './places';
import { findCredential } from './save';

// A Fabric workspace's name tells whether a source already asks for it by that.
const Chosen = z
  .object({ id: z.string(), name: z.string().optional() })
  .transform(({ id, name }, context) => {
    const place = readPlace(id, name);
    if (!place)
      context.addIssue(
        'its id must be the resource ID of a factory or Synapse workspace, or a Fabric workspace’s ID',
      );
    return place ?? z.NEVER;
  });

export const Choice = z.strictObject({
  places: z.array(Chosen).min(1, 'choose at least one').max(1000),
  allowRerun: z.boolean().default(false),
});

/**
 * Adds a source for each factory and Synapse workspace, and one for all the Fabric workspaces, since they share a quota.
 * What a source already reads is passed over, so a repeated request adds nothing.
 */
export const connectPlaces = (db: Db, actor: Actor, id: string, choice: z.output<typeof Choice>, now: Date) =>
  db.write(async (tx) => {
    const credential = await findCredential(tx, id);
    const sources = await tx.client.source.findMany();
    const names = new Set(sources.map(({ name }) => name));
    const added: { id: string; name: string }[] = [];
    const getAddress = (name: string) => getText(credential.settings, name) || undefined;

    async function add(kind: string, wanted: string, own: JsonObject) {
      let name = wanted;
      for (let number = 2; names.has(name); number++) name = `${wanted} (${number})`;
      names.add(name);
      const signIn = { credential: 'shared', sharedCredential: credential.name };
      const settings = { ...own, ...signIn, allowRerun: choice.allowRerun };
      const input = validate(SourceInput, { name, kind, settings });
      added.push({ id: await writeSource(tx, actor, { input }, now), name });
    }

    const [inFabric, inAzure] = partition(
      uniqBy(choice.places, (place) => place.id.toLowerCase()).filter(
        (place) => !findSourceOf(sources, place, credential.name),
      ),
      ({ kind }) => kind === 'fabric',
    );
    for (const { kind, name, subscriptionId, resourceGroup } of inAzure)
      await add(kind, name, {
        subscriptionId,
        resourceGroup,
        ...(kind === 'adf'
          ? { factory: name, address: getAddress('managementAddress') }
          : { workspace: name, audience: getAddress('synapseAddress') }),
      });
    if (inFabric.length)
      await add('fabric', 'Fabric', {
        workspaces: inFabric.map((place) => place.id),
        address: getAddress('fabricAddress'),
      });
    return added;
  });
