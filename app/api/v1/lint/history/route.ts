import { z } from 'zod';
import { route } from '@/app/_server/route';
import { HistoryQuestion, listPipelineHistories } from '@/lib/features/lint/pipeline-history';
import { PipelineHistory } from '@/lib/rules/lint/history-words';

export const GET = route(
  {
    right: 'read',
    summary: 'How often each step failed, timed out or retried lately, in every pipeline of a name.',
    input: HistoryQuestion,
    reply: z.array(PipelineHistory),
  },
  async ({ openView, input }) => listPipelineHistories(await openView(), input),
);
