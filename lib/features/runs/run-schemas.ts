import { z } from 'zod';
import { DOUBT_KINDS, VERDICTS } from '@/lib/rules/diagnosis/types';
import { ADVICE_LABELS, SAFETY_LABELS } from '@/lib/rules/rerun/rerun-words';
import { ITEM_KINDS } from '@/lib/rules/facts/item-kinds';

// The fields that the API promises. An answer may hold more.

export const PipelineName = z.object({ pipelineId: z.string(), pipeline: z.string(), workspace: z.string() });

export const RunRow = z.object({
  runId: z.string(),
  ...PipelineName.shape,
  itemKind: z.enum(ITEM_KINDS).describe('What ran: a pipeline, or another Fabric item.'),
  status: z.string().nullable().describe('As the service recorded it.'),
  verdict: z.enum(VERDICTS),
  startedAt: z.date().nullable(),
  endedAt: z.date().nullable(),
  durationMs: z.number().nullable(),
});

const Reasons = z.array(z.object({ text: z.string(), runId: z.string().optional() }));

export const CauseRow = z.object({
  runId: z.string(),
  incidentId: z.number(),
  step: z.string(),
  message: z.string(),
  errorClass: z.string(),
  failedItems: z.number(),
  totalItems: z.number().nullable(),
  items: z.array(z.string()),
  timedOut: z.boolean(),
  accepted: z.boolean(),
  runbook: z.object({ title: z.string() }).nullable(),
});

export const RunReply = RunRow.extend({
  parentRunId: z.string().nullable(),
  partOfStep: z
    .string()
    .nullable()
    .describe('For a job that a pipeline started, the activity that it is counted in.'),
  doubts: z
    .array(z.object({ kind: z.enum(DOUBT_KINDS), text: z.string(), remedy: z.string() }))
    .describe('Why a failure could have gone unseen in it. A clean or retried run has none.'),
  causes: z
    .array(CauseRow)
    .describe('The first 100, and one of each other sort. `/runs/{id}/causes` gives them all.'),
  causeCount: z.number(),
  unreported: z
    .array(
      z.object({
        incidentId: z.number(),
        kind: z.string(),
        step: z.string(),
        message: z.string(),
        state: z.string(),
      }),
    )
    .describe('It was stuck or cancelled, or a load was empty. The verdict and the advice leave these out.'),
  rerun: z.object({
    advice: z.enum(Object.keys(ADVICE_LABELS)),
    reasons: Reasons,
    safety: z.enum(Object.keys(SAFETY_LABELS)),
    safetyReasons: Reasons,
    startFrom: RunRow,
    parameters: z.record(z.string(), z.string()).nullable(),
    kept: z.array(z.string()),
    repeated: z.array(z.object({ pipeline: z.string(), step: z.string(), effect: z.string() })),
    firstTime: z.array(z.string()),
    portalUrl: z.string().nullable(),
    command: z.object({ text: z.string().nullable(), note: z.string().nullable() }).nullable(),
  }),
});

export const RunContextReply = z.object({
  parent: RunRow.nullable(),
  children: z.array(RunRow),
  childCount: z.number(),
  reruns: z.array(RunRow),
  log: z.array(
    z.object({
      failure: z.boolean(),
      step: z.string(),
      code: z.string(),
      message: z.string(),
      loggedAt: z.date().nullable(),
    }),
  ),
});

export const AttemptRow = z.object({
  step: z.string(),
  type: z.string(),
  status: z.string(),
  item: z.string().nullable(),
  retry: z.number(),
  startedAt: z.date(),
  durationMs: z.number().nullable(),
  errorCode: z.string(),
  message: z.string(),
  rowsCopied: z.number().nullable(),
  childRunId: z.string().nullable(),
});
