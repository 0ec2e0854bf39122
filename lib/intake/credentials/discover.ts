import { z } from 'zod';
import { systemClock } from '@/lib/base/clock';
import { getErrorMessage } from '@/lib/base/errors';
import { getText } from '@/lib/base/json';
import { pluralise } from '@/lib/base/words';
import type { Reader } from '@/lib/db';
import { CREDENTIAL_FORM } from '@/lib/intake/sources/credential-form';
import { createScrubber } from '@/lib/intake/sources/scrub';
import { openSettings } from '@/lib/intake/sources/settings';
import { cleanName } from '@/lib/rules/values/fields';
import { type ListRecords, listAzureResources, listFabricWorkspaces } from './list-resources';
import { Place, findSourceOf, readPlace } from './places';
import { findCredential } from './save';

/** Less than the minute after which a reverse proxy commonly gives up. */
const PATIENCE_MS = 50_000;

const Listing = z.object({
  found: z.array(
    Place.extend({ source: z.string().nullable().describe('The source that already reads it.') }),
  ),
  complete: z.boolean().describe('False if the service refused or cut any of the list.'),
  problem: z.string().nullable().describe('Why the list is not complete.'),
});
export type Listing = z.infer<typeof Listing>;

export const Discovery = z.object({ azure: Listing, fabric: Listing });
export type Discovery = z.infer<typeof Discovery>;

/** What a credential can see. What came before a failure is kept, and the list says that it is not whole. */
export async function discoverPlaces(db: Reader, id: string, clock = systemClock): Promise<Discovery> {
  const credential = await findCredential(db, id);
  const settings = openSettings(CREDENTIAL_FORM, credential);
  const scrub = createScrubber(CREDENTIAL_FORM, settings);
  const sources = await db.client.source.findMany({ orderBy: { name: 'asc' } });
  const signal = AbortSignal.timeout(PATIENCE_MS);

  async function collect(listRecords: ListRecords): Promise<Listing> {
    const [places, problems] = [new Map<string, Place>(), [] as string[]];
    let unreadable = 0;
    try {
      for await (const record of listRecords({ settings, clock, signal })) {
        const place = readPlace(
          getText(record, 'id'),
          cleanName(getText(record, 'displayName')) || undefined,
        );
        if (place) places.set(place.id.toLowerCase(), place);
        else unreadable++;
      }
    } catch (error) {
      problems.push(
        signal.aborted
          ? 'The service did not finish in time. It may be throttling requests, or a firewall or proxy may block the Failpath server.'
          : scrub(getErrorMessage(error)),
      );
    }
    if (unreadable)
      problems.push(`${pluralise(unreadable, 'entry', 'entries')} had no ID that could be read.`);
    return {
      found: [...places.values()]
        .map((place) => ({ ...place, source: findSourceOf(sources, place, credential.name)?.name ?? null }))
        .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true })),
      complete: !problems.length,
      problem: problems.join(' ') || null,
    };
  }

  const [azure, fabric] = await Promise.all([collect(listAzureResources), collect(listFabricWorkspaces)]);
  return { azure, fabric };
}
