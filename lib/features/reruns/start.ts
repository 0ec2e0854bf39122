import { z } from 'zod';
import type { Actor } from '@/lib/auth/rights';
import { type Clock, systemClock } from '@/lib/base/clock';
import { UserError } from '@/lib/base/errors';
import type { Db } from '@/lib/db';
import { loadCauses } from '@/lib/features/runs/causes';
import { loadJudgedRuns, normaliseRunId } from '@/lib/features/runs/judged-runs';
import { openView } from '@/lib/view/view';
import { tieRerun } from './confirm-rerun';
import { getRerunGuidance } from './guidance';
import { getRerunOffer } from './offer';
import { Parameters, describeParameters, readParameters } from './parameters';
import { ALREADY_ASKED, type Claim } from './requests';
import { type Hooks, type Target, sendOnce } from './send';

/** What the person was shown. If any of it has changed since, nothing is sent. */
export const Confirmation = z.object({
  advice: z.string('must be the advice that the run now has'),
  safety: z.string('must be the safety that the run now has'),
  /** The time of an earlier request that started nothing, or may not have. */
  after: z.iso.datetime().nullish(),
  parameters: Parameters,
});

const conflict = (message: string) => new UserError('conflict', message);

interface Rerun extends Pick<Claim, 'actor' | 'at' | 'after'> {
  runId: string;
  target: Target;
  options: Record<string, string>;
  parameters?: Record<string, unknown>;
  whole: boolean;
  advice: string;
  safety: string;
}

const describeWay = (whole: boolean) => (whole ? 'in full' : 'from the failed activity');

/** By hand or in a recovery, a rerun claims the try that it goes on from, so the two never both start it. */
export function sendRerun(db: Db, rerun: Rerun, clock: Clock, hooks: Hooks) {
  const { runId, target, options, parameters = {}, actor, at, after } = rerun;
  const detail = `${target.pipeline.name}, ${describeWay(rerun.whole)}. Advice: ${rerun.advice}. Safety: ${rerun.safety}.${describeParameters(parameters)}`;
  const tie: Hooks['after'] = async (tx, outcome) => {
    if (outcome.newRunId && target.pipeline.service === 'fabric')
      await tieRerun(tx, { runId, rerunId: outcome.newRunId, confirmedBy: actor.name, at });
    await hooks.after?.(tx, outcome);
  };
  const claim = { key: runId, action: 'run.rerun', actor, detail, at, after };
  return sendOnce(db, target, { options, parameters }, claim, { ...hooks, after: tie }, clock);
}

/** Starts one run again, as a person has just confirmed. */
export async function startRerun(
  db: Db,
  actor: Actor,
  id: string,
  shown: z.output<typeof Confirmation>,
  clock = systemClock,
) {
  const at = clock.now();
  const view = await openView(db, at);
  const [run] = await loadJudgedRuns(view, [normaliseRunId(id)]);
  if (!run) throw new UserError('not-found', 'That run has not been seen.');
  const causes = await loadCauses(view, [run.id]);
  const rerun = await getRerunGuidance(view, run, causes);
  const offer = await getRerunOffer(view, { rerun, causes });
  if (!offer.available)
    throw conflict(offer.why ?? (offer.request ? ALREADY_ASKED : 'This run needs no rerun.'));
  const [{ advice, startFrom }, { safety, whole }] = [rerun, offer.plan];
  if (shown.advice !== advice || shown.safety !== safety)
    throw conflict(`The advice is now ${advice}, with safety ${safety}. Read it again before you rerun.`);
  const parameters = readParameters(shown.parameters);
  if (Object.keys(parameters).length && offer.target.pipeline.service !== 'fabric')
    throw new UserError('bad-input', 'A rerun in Data Factory or Synapse keeps the parameters of its run.');

  const { runId } = startFrom;
  return sendRerun(
    db,
    { ...offer, runId, parameters, whole, advice, safety, actor, at, after: shown.after },
    clock,
    {
      async after(tx, { newRunId }) {
        const text = `Reran run ${runId} ${describeWay(whole)}, as run ${newRunId}.`;
        const incidentIds = new Set(newRunId ? causes.map(({ incidentId }) => incidentId) : []);
        await tx.client.incidentNote.createMany({
          data: [...incidentIds].map((incidentId) => ({ incidentId, text, author: actor.name, at })),
        });
      },
    },
  );
}
