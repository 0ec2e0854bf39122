import { z } from 'zod';
import { listRoute } from '@/app/_server/list-route';
import { FindingFilter, listFindings } from '@/lib/features/lint/list-findings';
import { RULE_NAMES, SEVERITIES } from '@/lib/rules/lint/rules';
import { Paging, slicePage } from '@/lib/base/paging';

const Fragment = z.record(z.string(), z.unknown());

const Edit = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('add-activity'), beside: z.string(), activity: Fragment }),
  z.object({ kind: z.literal('add-skipped'), step: z.string(), dependsOn: Fragment }),
]);

export const GET = listRoute(
  {
    right: 'read',
    summary: 'Lint findings in the newest definitions, those that have happened first',
    input: FindingFilter.extend(Paging.shape),
    row: z.object({
      id: z.string(),
      pipelineId: z.string(),
      pipeline: z.string(),
      workspace: z.string(),
      rule: z.enum(RULE_NAMES),
      severity: z.enum(SEVERITIES),
      step: z.string(),
      message: z.string(),
      times: z
        .number()
        .nullable()
        .describe('How often it happened in 90 days. Null where history cannot show it.'),
      runs: z.number(),
      accepted: z.string().nullable().describe('The reason.'),
      acceptedBy: z.string().nullable(),
      fix: z.object({ summary: z.string(), edits: z.array(Edit), stops: z.array(z.string()) }).nullable(),
    }),
  },
  async ({ openView, input }) => {
    const { rows } = await listFindings(await openView(), input);
    return slicePage(
      rows.map(({ about, stakes, also, happened, ...row }) => row),
      input,
      ({ id }) => id,
    );
  },
);
