import { z } from 'zod';
import { PipelineName } from '@/lib/features/runs/run-schemas';
import { LINK_ROLES } from '@/lib/rules/assets/links';
import { ASSET_KINDS } from '@/lib/rules/assets/names';
import { ASSET_STATES } from '@/lib/rules/assets/status';
import { AFTERMATHS } from './list-periods';

// The fields that the API promises. An answer may hold more.

export const AssetRow = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(ASSET_KINDS),
  store: z.string(),
  state: z.enum(ASSET_STATES),
  headline: z.string().describe('The state and its reason, in a sentence.'),
  since: z.date().nullable(),
  loadedAt: z.date().nullable(),
  rows: z.number().nullable(),
  runId: z.string().nullable(),
  writers: z.array(z.string()),
  readers: z.array(z.string()),
});

const Named = AssetRow.pick({ id: true, name: true, kind: true, store: true, state: true });
const Step = PipelineName.extend({ step: z.string().describe('Empty for the whole pipeline.') });
const Incidents = z.array(
  z.object({ id: z.number(), pipeline: z.string(), step: z.string(), runId: z.string().nullable() }),
);
const Extent = z.object({ total: z.number(), hidden: z.number(), goesElsewhere: z.boolean() });

export const ReachReply = z.object({
  spoiled: z.array(Named).describe('Behind, stale or suspect now.'),
  missing: z.array(Named).describe('Loaded since, but still without a load that was missed.'),
  atRisk: z.array(Named).describe('Downstream of what is spoiled.'),
  unlinked: z.array(Step).describe('Stopped too, but not linked. More may be stale.'),
  goesElsewhere: z.boolean().describe('It also reaches data outside the workspaces that you are limited to.'),
});

export const StaleInputReply = z
  .object({ text: z.string(), inputs: z.array(Named), incidents: Incidents, stillStale: z.array(Named) })
  .nullable()
  .describe('What it read that was not whole. Null if nothing that it is known to read was.');

export const DeclarationRow = Step.extend({
  id: z.number(),
  role: z.enum(LINK_ROLES),
  asset: Named.omit({ state: true }).nullable(),
  declaredBy: z.string(),
  at: z.date(),
});

export const ReadyRow = z.object({
  assetId: z.string(),
  name: z.string(),
  time: z.string(),
  zone: z.string(),
  weekdays: z.array(z.string()),
  withinHours: z.number(),
  met: z.number(),
  missed: z.number(),
  unproved: z.number().describe('Days that are neither met nor missed.'),
  summary: z.string(),
  days: z.array(
    z.object({
      dueAt: z.date(),
      outcome: z.enum(['met', 'missed', 'unproved']),
      reason: z.string().nullable(),
      readyAt: z.date().nullable().describe('For a missed day, when it was ready after all.'),
    }),
  ),
});

export const AssetReply = AssetRow.extend({
  readyBy: ReadyRow.nullable().describe('Its ready-by time, and the last 30 days.'),
  incidents: Incidents,
  writingSteps: z.array(Step.extend({ catchesUp: z.boolean(), hasInputs: z.boolean() })),
  graph: z.object({
    nodes: z.array(Named.extend({ level: z.number().describe('Below 0 upstream, and above 0 downstream.') })),
    edges: z.array(
      z.object({
        fromId: z.string(),
        toId: z.string(),
        evidence: z.array(Step.extend({ grounds: z.array(z.string()), lastAt: z.date().nullable() })),
      }),
    ),
    upstream: Extent,
    downstream: Extent,
  }),
  declared: z.array(DeclarationRow),
  backfills: z.array(z.object({ markedBy: z.string(), at: z.date(), note: z.string() })),
});

export const LoadRow = z.object({
  at: z.date(),
  runId: z.string().nullable(),
  ...Step.shape,
  item: z.string(),
  outcome: z.string(),
  trouble: z.enum(['stale-input', 'suspect']).nullable(),
  rows: z.number().nullable(),
  isMissing: z.boolean(),
  madeGoodAt: z.date().nullable(),
});

export const StretchRow = z.object({
  state: z.enum(ASSET_STATES),
  since: z.date(),
  until: z.date().nullable(),
  cause: z.string().nullable(),
  aftermath: z.enum(AFTERMATHS).nullable(),
  wholeAt: z.date().nullable().describe('When the last load that it had missed was made good.'),
});
