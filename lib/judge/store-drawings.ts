import { sumBy } from 'es-toolkit';
import type { Tx } from '@/lib/db';
import { deleteWith } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import type { FamilyMember } from '@/lib/rules/diagnosis/diagnose';
import { drawRun } from '@/lib/rules/diagnosis/drawing';
import type { PlacedRun } from './load-families';

/** A page draws a smaller run from its rows in a few milliseconds. */
const FEWEST_ROWS = 500;

/** `judgedBefore` are the ids of the runs that may have a drawing already. */
export async function storeDrawings(tx: Tx, members: FamilyMember<PlacedRun>[], judgedBefore: string[]) {
  await deleteWith(tx, 'RunDrawing', 'runId', judgedBefore);
  const drawings = members
    .filter(({ layout }) => sumBy(layout.items, ({ attempts }) => attempts.length) >= FEWEST_ROWS)
    .map(({ facts: { id, run }, diagnosis: { startedAt }, layout }) => ({
      runId: id,
      content: drawRun(layout, { startedAt, endedAt: run?.endedAt ?? null }),
    }));
  await upsert(tx, 'RunDrawing', drawings, { key: ['runId'] });
}
