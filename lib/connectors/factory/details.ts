import { definitions } from '@/lib/formats/definitions';
import type { Fact } from '@/lib/formats/facts';
import { triggerListFact } from '@/lib/formats/triggers';
import { hashOf } from '@/lib/hash';
import { textAt } from '@/lib/json';
import type { Rejection, Sync } from '@/lib/sources/kind';
import { allRecords } from '../azure/pages';
import { isRefusal } from '../azure/service-error';
import { isolate, readEach } from '../history/isolate';
import { DETAILS_MS, dueBy, timeOf } from '../history/timing';
import { type FactoryApi, explainer, rightFor } from './api';
import { contextOf, placed } from './runs';
import type { FactorySettings } from './settings';

type DefinitionFact = Extract<Fact, { kind: 'definition' }>;

interface Listed {
  at: number;
  /** One for each pipeline, of its name and definition. */
  hashes?: string[];
  refused?: boolean;
}

export const WITHOUT = {
  definitions: 'Without definitions, failure paths and some rerun advice are missing.',
  triggers: 'Without triggers, a run that never starts is noticed only if it has a deadline.',
};

async function readDefinitions(sync: Sync<FactorySettings>, api: FactoryApi, before?: Listed) {
  const { settings, clock } = sync;
  const { found, rejected } = readEach(
    await allRecords(api.pipelinePages()),
    (record) =>
      placed(definitions.read(record, contextOf(settings, clock.now())) as DefinitionFact, settings),
    (record) => `Definition of ${textAt(record, 'name')}`,
  );
  const hashes = found.map(({ mention, content }) => hashOf(mention.name, content));
  const known = new Set(before?.hashes);
  const facts = found.filter((_, i) => !known.has(hashes[i] ?? ''));
  await sync.store({
    origin: 'backfill',
    facts,
    rejected,
    cursors: { definitions: { at: timeOf(sync), hashes } },
  });
}

async function readTriggers(sync: Sync<FactorySettings>, api: FactoryApi) {
  const { workspace, service, resourceId } = sync.settings;
  const rejected: Rejection[] = [];
  const fact = triggerListFact(
    await allRecords(api.triggerPages()),
    { workspace, service, resourceId: resourceId.toLowerCase() },
    sync.clock.now(),
    (trigger, reason) => rejected.push({ place: `Trigger ${trigger}`, reason }),
  );
  await sync.store({
    origin: 'backfill',
    facts: [fact],
    rejected,
    cursors: { triggers: { at: timeOf(sync) } },
  });
}

/** Reads definitions and triggers when they are due. A role that may read only runs gets a note. */
export async function readDetails(sync: Sync<FactorySettings>, api: FactoryApi): Promise<void> {
  for (const [key, part, read] of [
    ['definitions', 'Definitions', readDefinitions],
    ['triggers', 'Triggers', readTriggers],
  ] as const) {
    const listed = () => sync.cursors.get(key) as Listed | undefined;
    const readOrNote = () =>
      read(sync, api, listed()).catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
        return sync.store({
          origin: 'backfill',
          cursors: { [key]: { ...listed(), at: timeOf(sync), refused: true } },
        });
      });
    if (sync.forced || (listed()?.at ?? 0) + DETAILS_MS <= dueBy(timeOf(sync)))
      await isolate(sync, part, readOrNote, explainer(sync.settings, 'definitions'));
    if (listed()?.refused) sync.note(`${WITHOUT[key]} ${rightFor(sync.settings, 'definitions')}`);
  }
}
