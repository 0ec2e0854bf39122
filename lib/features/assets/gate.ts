import { uniq } from 'es-toolkit';
import { z } from 'zod';
import type { Clock } from '@/lib/base/clock';
import { isUserError } from '@/lib/base/errors';
import { formatTime } from '@/lib/base/times';
import type { Db } from '@/lib/db';
import { createCatchUp } from '@/lib/intake/sources/catch-up';
import { hasPending } from '@/lib/store/queues/pending';
import { type View, getPipelineFields, openView } from '@/lib/view/view';
import { explainAssets } from './explain';
import {
  findAllSupplies,
  findBearingPipelines,
  findNamedAssets,
  findPendingWriter,
  refuse,
} from './gate-inputs';
import type { Supplied } from './supplies';

export const GateQuestion = z.strictObject({
  assets: z
    .array(z.string().trim().min(1).max(500))
    .min(1, 'name at least one asset')
    .max(100)
    .describe('Each by its name, as "schema.table" or "database.schema.table", or by its id.'),
  loadedSince: z.iso
    .datetime({ offset: true, error: 'must be a time with its zone, such as 2026-03-02T02:00:00Z' })
    .transform((text) => new Date(text))
    .optional()
    .describe('Each must also have been loaded since this time.'),
  waitSeconds: z.number().min(0).max(540).default(50).describe('How long to wait for the latest runs.'),
});
type GateQuestion = z.output<typeof GateQuestion>;

export const GateOpen = z.object({
  whole: z.literal(true),
  assets: z.array(z.object({ id: z.string(), name: z.string(), headline: z.string() })),
});

const UNSEEN =
  'Some runs that bear on them are still going or have not been read, perhaps in another workspace. If no source reads them, send "loadedSince".';

const LOOK_EVERY_MS = 1000;
/** Working the answer out costs more than looking whether the sources have been read. */
const ANSWER_EVERY_MS = 5000;

/** What may yet change by waiting. */
async function listAwaited(view: View, supplies: Supplied[], loadedSince?: Date): Promise<string[]> {
  const reasons: string[] = [];
  for (const asset of supplies) {
    const writerId = asset.doubt === 'loading' ? asset.pipelineId : await findPendingWriter(view, asset);
    if (writerId)
      reasons.push(
        `${getPipelineFields(view, writerId).pipeline} is running, and has not finished loading ${asset.name}.`,
      );
    else if (loadedSince && !asset.trouble && !(asset.loadedAt && asset.loadedAt >= loadedSince))
      reasons.push(
        `No load of ${asset.name} is known since ${formatTime(loadedSince, view.settings.timeZone, view.now)}.`,
      );
  }
  return reasons;
}

async function workOutAnswer(view: View, { assets: names, loadedSince }: GateQuestion) {
  const named = await findNamedAssets(view, names);
  const assets = await explainAssets(view, named);
  return {
    assets: assets.map(({ id, name, headline }) => ({ id, name, headline })),
    faults: assets.flatMap(({ name, state, headline }) =>
      state === 'current' ? [] : `${name}: ${headline}`,
    ),
    awaited: await listAwaited(view, await findAllSupplies(view, named), loadedSince),
  };
}

/** Has the sources read the runs that bear on some assets. */
async function startReading(db: Db, view: View, { assets, loadedSince }: GateQuestion, clock: Clock) {
  const supplies = await findAllSupplies(view, await findNamedAssets(view, assets));
  const { writerIds, upstreamIds } = await findBearingPipelines(view, supplies);
  const listPipelines = (ids: string[]) => ids.flatMap((id) => view.pipelines.get(id) ?? []);
  const writers = await createCatchUp(db, listPipelines(writerIds), clock);
  const upstream = await createCatchUp(db, listPipelines(upstreamIds), clock);
  const blind = uniq(loadedSince ? [] : writers.unsourced.map(({ workspace }) => workspace)).map(
    (workspace) =>
      `No source reads ${workspace}, so its latest runs cannot be seen. Connect one, or send "loadedSince".`,
  );
  return { writers, upstream, blind };
}

/** The answer rests on every workspace, and is told in the words that the asker may see. */
async function passLimitedGate(
  db: Db,
  whole: Db,
  question: GateQuestion,
  clock: Clock,
  signal?: AbortSignal,
) {
  const named = await findNamedAssets(await openView(db, clock.now()), question.assets);
  const asked = { ...question, assets: named.map(({ id }) => id) };
  const isOpen = await passGate(whole, asked, clock, signal).then(Boolean, (error: unknown) => {
    if (isUserError(error)) return false;
    throw error;
  });
  const { assets, faults, awaited } = await workOutAnswer(await openView(db, clock.now()), asked);
  const reasons = [...faults, ...awaited];
  if (isOpen && !reasons.length) return { whole: true as const, assets };
  throw refuse(reasons.length ? reasons : [UNSEEN]);
}

/**
 * Answers yes only if every asset is current, going by runs that were read after the question came.
 * Anything else is an error, which fails a plain Web activity.
 */
export async function passGate(
  db: Db,
  question: GateQuestion,
  clock: Clock,
  signal?: AbortSignal,
): Promise<z.output<typeof GateOpen>> {
  if (db.limit) return passLimitedGate(db, db.limit.whole, question, clock, signal);
  const endsAt = clock.now().getTime() + question.waitSeconds * 1000;
  const { writers, upstream, blind } = await startReading(
    db,
    await openView(db, clock.now()),
    question,
    clock,
  );
  for (;;) {
    const unread = [...(await writers.listUnread()), ...(await upstream.listUnread())];
    const isLast = clock.now().getTime() + LOOK_EVERY_MS > endsAt || !!signal?.aborted;
    const wasJudging = await hasPending(db);
    if (!isLast && (unread.length || wasJudging)) {
      await clock.sleep(LOOK_EVERY_MS);
      continue;
    }
    const { assets, faults, awaited } = await workOutAnswer(await openView(db, clock.now()), question);
    const judging = wasJudging || (await hasPending(db)) ? ['New runs are still being checked.'] : [];
    const reasons = [...faults, ...awaited, ...blind, ...unread, ...judging];
    if (!reasons.length) return { whole: true, assets };
    if (isLast || blind.length || !(awaited.length || judging.length)) throw refuse(reasons);
    await writers.prompt();
    await clock.sleep(Math.min(ANSWER_EVERY_MS, Math.max(0, endsAt - clock.now().getTime())));
  }
}
