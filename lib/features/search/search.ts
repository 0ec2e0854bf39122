import { z } from 'zod';
import { type Row, sql } from '@/lib/db';
import { contains, inChunks, isIn, query } from '@/lib/db/query';
import { findAssetOutlines } from '@/lib/features/assets/list-assets';
import { compareAssets } from '@/lib/features/assets/states';
import { loadOccurrences } from '@/lib/features/runs/causes';
import { listRuns } from '@/lib/features/runs/list-runs';
import { ASSET_KINDS } from '@/lib/rules/assets/names';
import { getErrorSignature } from '@/lib/rules/errors/signature';
import { unwrapError } from '@/lib/rules/errors/unwrap';
import { type View, getPipelineFields } from '@/lib/view/view';
import { ITEM_KIND_WORDS, isJobKind } from '@/lib/rules/facts/item-kinds';

const EACH = 6;

export const Search = z.object({ q: z.string().trim().min(2, 'type at least two characters').max(500) });

export const Found = z.object({
  kind: z.enum(['run', 'step', 'incident', ...ASSET_KINDS]),
  label: z.string(),
  detail: z.string(),
  path: z.string().describe('The page that shows it.'),
});
export type Found = z.infer<typeof Found>;

/** An occurrence keeps the error of its first failed item only, so the others are read from the rows. */
async function findLaterItems(view: View, runIds: string[], text: string): Promise<Set<string>> {
  const attempts = await inChunks(runIds, (ids) =>
    query<Pick<Row.Attempt, 'runId' | 'step' | 'message' | 'errorCode'>>(
      view,
      sql`SELECT DISTINCT "runId", "step", "message", "errorCode" FROM "Attempt" WHERE ${isIn(sql`"runId"`, ids)} AND "message" <> ''`,
    ),
  );
  return new Set(
    attempts
      .filter(({ message }) => message.toLowerCase().includes(text))
      .map(({ runId, step, message, errorCode }) =>
        [runId, step, getErrorSignature(unwrapError(message).message, errorCode)].join('/'),
      ),
  );
}

async function findIncidents(view: View, text: string): Promise<Found[]> {
  // Through each incident's latest run, whose search text holds the steps, codes and errors of its causes.
  const candidates = await query<{ id: string }>(
    view,
    sql`SELECT o."id" FROM "Incident" i JOIN "Occurrence" o ON o."id" = i."latestId" JOIN "JudgedRun" r ON r."id" = o."runId"
        WHERE ${contains(sql`r."searchText"`, text)} ORDER BY CASE WHEN i."state" = 'open' THEN 0 ELSE 1 END, i."lastAt" DESC LIMIT 50`,
  );
  const occurrences = await loadOccurrences(
    view,
    candidates.map(({ id }) => id),
  );
  const laterItems = await findLaterItems(
    view,
    [...occurrences.values()].map(({ runId }) => runId),
    text,
  );
  return candidates
    .flatMap(({ id }) => occurrences.get(id) ?? [])
    .filter(
      ({ runId, step, signature, message, serviceCode, teamCodes, items }) =>
        [step, message, serviceCode, ...teamCodes, ...items].join('\n').toLowerCase().includes(text) ||
        laterItems.has([runId, step, signature].join('/')),
    )
    .map(({ incidentId, step, pipeline, summary }) => ({
      kind: 'incident',
      label: `${step} in ${pipeline}`,
      detail: summary,
      path: `/incidents/${incidentId}`,
    }));
}

async function findSteps(view: View, text: string): Promise<Found[]> {
  const steps = await query<{ pipelineId: string; step: string }>(
    view,
    sql`SELECT "pipelineId", "step" FROM "StepBaseline"`,
  );
  return steps
    .filter(({ step }) => step.toLowerCase().includes(text))
    .map(({ pipelineId, step }) => ({
      kind: 'step',
      label: step,
      detail: getPipelineFields(view, pipelineId).pipeline,
      path: `/pipelines/${pipelineId}`,
    }));
}

async function findPipelines(view: View, text: string): Promise<Found[]> {
  const live = await view.client.pipeline.findMany({
    where: { mergedIntoId: null },
    orderBy: { name: 'asc' },
  });
  return live
    .filter(({ name }) => name.toLowerCase().includes(text))
    .map(({ id, name, workspace, kind }) => ({
      kind: 'pipeline',
      label: name,
      detail: isJobKind(kind) ? `${ITEM_KIND_WORDS[kind].label} in ${workspace}` : workspace,
      path: `/pipelines/${id}`,
    }));
}

async function findData(view: View, text: string): Promise<Found[]> {
  const isExact = ({ name }: { name: string }) => Number(name.toLowerCase() === text);
  return (await findAssetOutlines(view, { q: text }))
    .sort((a, b) => isExact(b) - isExact(a) || compareAssets(a, b))
    .map(({ id, kind, name, state, store }) => ({
      kind,
      label: name,
      detail: [state.replace('-', ' '), store].filter(Boolean).join(', '),
      path: `/data/${id}`,
    }));
}

async function findRuns(view: View, text: string): Promise<Found[]> {
  const { rows } = await listRuns(view, { q: text, sort: '-startedAt', limit: EACH });
  return rows.map(({ runId, pipeline, verdict }) => ({
    kind: 'run',
    label: runId,
    detail: `${pipeline}, ${verdict}`,
    path: `/runs/${encodeURIComponent(runId)}`,
  }));
}

/** A few of each thing that holds some text. */
export async function searchEverything(view: View, text: string): Promise<Found[]> {
  const found = await Promise.all(
    [findPipelines, findData, findIncidents, findSteps, findRuns].map((find) =>
      find(view, text.toLowerCase()),
    ),
  );
  return found.flatMap((some) => some.slice(0, EACH));
}
