// A run that is set aside is judged without its rows. That must not close the failures which they had shown.
import type { Row, Tx } from '@/lib/db';
import { loadRowsWith } from '@/lib/db/query';
import type { PlacedRun } from './load-families';
import { createSecretTest } from './redaction/remove-known';

/** Of the `stored` occurrences, the ids of those that stay though they were not found again, and the ties to their runs. */
export async function findKnownFailures(
  tx: Tx,
  runs: PlacedRun[],
  stored: Row.Occurrence[],
  foundIds: Set<string>,
) {
  const aside = new Set(runs.flatMap(({ id, setAside }) => (setAside ? id : [])));
  if (!aside.size) return { keptIds: new Set<string>(), keptLinks: [] };
  const holdsSecret = await createSecretTest(tx, runs);
  const keptIds = new Set(
    stored.flatMap(({ id, runId, message, items }) =>
      aside.has(runId) && !foundIds.has(id) && ![message, ...(items as string[])].some(holdsSecret) ? id : [],
    ),
  );
  const links = await loadRowsWith(
    tx,
    'RunCause',
    'runId',
    runs.map(({ id }) => id),
  );
  const keptLinks = links.filter(
    ({ runId, occurrenceId }) =>
      keptIds.has(occurrenceId) || (aside.has(runId) && foundIds.has(occurrenceId)),
  );
  return { keptIds, keptLinks };
}
