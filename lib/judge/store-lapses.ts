import { isEqual, uniqBy } from 'es-toolkit';
import { indexBy } from '@/lib/base/collections';
import { toDay } from '@/lib/base/days';
import type { Row, Tx } from '@/lib/db';
import { deleteWith, loadRowsWith } from '@/lib/db/query';
import { upsert } from '@/lib/db/upsert';
import { type Lapse, UNREPORTED_CODES, type UnreportedKind } from '@/lib/rules/diagnosis/unreported';
import { getThingKey } from '@/lib/rules/outages/shared-thing';
import { hashOf } from '@/lib/base/hash';
import { findOrCreateIncidents } from './incident-rows';
import { markAssetsOfRuns } from '@/lib/store/queues/asset-marks';
import { type Origin, makeDayKey, markPending } from '@/lib/store/queues/pending';
import { storeClosings } from './store-closings';
import { updateIncidents } from './update-incidents';

const MAX_NAMED_ITEMS = 1000;

/** The same for a lapse whichever pipeline it is thought to be in. */
const lapseKey = ({
  signature,
  runId,
  step,
  failedAt,
}: Pick<Lapse, 'signature' | 'runId' | 'step' | 'failedAt'>) =>
  hashOf('lapse', signature, runId || failedAt.getTime(), step);

export const toLapse = (row: Row.Occurrence): Lapse => ({
  ...row,
  kind: row.kind as UnreportedKind,
  items: row.items as string[],
});

export const getLapseIncidentKey = (pipelineId: string, step: string, signature: string) =>
  hashOf('lapse', pipelineId, step, signature);

interface Change {
  pipelineId: string;
  /** What `lapses` takes the place of. */
  replaced: Row.Occurrence[];
  lapses: (Lapse & { ended?: boolean })[];
}

/** Stores failures that no pipeline reported as occurrences, so that they are decided on and alerted like any other. */
export async function storeLapses(
  tx: Tx,
  { pipelineId, replaced, lapses }: Change,
  zone: string,
  origin: Origin,
): Promise<void> {
  if (!replaced.length && !lapses.length) return;
  const keyOf = ({ step, signature }: Lapse) => getLapseIncidentKey(pipelineId, step, signature);
  const incidentIds = await findOrCreateIncidents(
    tx,
    lapses.map((lapse) => ({ key: keyOf(lapse), pipelineId, step: lapse.step, signature: lapse.signature })),
  );
  const after = uniqBy(lapses, lapseKey).map((lapse) => {
    const {
      kind,
      runId,
      step,
      stepType,
      signature,
      runStartedAt,
      failedAt,
      message,
      items,
      ended = false,
    } = lapse;
    return {
      id: runId ? lapseKey(lapse) : hashOf(pipelineId, lapseKey(lapse)),
      incidentId: incidentIds.get(keyOf(lapse)) ?? 0,
      ...{ kind, runId, step, stepType, signature, runStartedAt, failedAt, message },
      day: toDay(runId ? runStartedAt : failedAt, zone),
      summary: message,
      serviceCode: UNREPORTED_CODES[kind],
      teamCodes: [],
      errorClass: 'investigate',
      failureType: '',
      failedItems: 1,
      totalItems: null,
      items: items.slice(0, MAX_NAMED_ITEMS),
      timedOut: false,
      evidence: [],
      connection: '',
      thing: getThingKey({ kind, message, serviceCode: '', connection: '' }),
      recovered: ended,
      work: null,
      passStartedAt: null,
    };
  });
  const found = await loadRowsWith(
    tx,
    'Occurrence',
    'id',
    after.map(({ id }) => id),
  );
  const before = uniqBy([...replaced, ...found], ({ id }) => id);
  const [stored, successors] = [indexBy(before, ({ id }) => id), indexBy(after, lapseKey)];

  const gone = before.filter((old) => successors.get(lapseKey(old))?.id !== old.id);
  const written = after.filter(
    (row) => !isEqual(row, { ...stored.get(row.id), work: null, passStartedAt: null }),
  );
  await deleteWith(
    tx,
    'Occurrence',
    'id',
    gone.map(({ id }) => id),
  );
  await upsert(tx, 'Occurrence', written, { key: ['id'] });
  const changed = [...gone, ...written];
  await markAssetsOfRuns(
    tx,
    changed.flatMap(({ runId }) => runId || []),
    origin,
  );
  const owners = await loadRowsWith(
    tx,
    'Incident',
    'id',
    changed.map(({ incidentId }) => incidentId),
  );
  const firstDay = changed.reduce((first, { day }) => Math.min(first, day), Infinity);
  await markPending(
    tx,
    'load',
    owners.map((incident) => makeDayKey(incident.pipelineId, firstDay)),
    origin,
  );
  const moves = before.flatMap((old) => {
    // Newer rules may give the same lapse of a run another signature.
    const renamed = ({ id, runId, step, kind }: (typeof after)[number]) =>
      !stored.has(id) && !!runId && runId === old.runId && step === old.step && kind === old.kind;
    const to = (successors.get(lapseKey(old)) ?? after.find(renamed))?.incidentId ?? old.incidentId;
    return to === old.incidentId
      ? []
      : { from: old.incidentId, to, fromRunId: old.runId, toRunId: old.runId };
  });
  await updateIncidents(tx, { before, after, moves }, origin);
  await storeClosings(
    tx,
    written.map(({ id }) => id),
    origin,
  );
}
