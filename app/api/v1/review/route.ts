import { z } from 'zod';
import { replyWithCsv } from '@/app/_server/csv-reply';
import { route } from '@/app/_server/route';
import { ReviewReply } from '@/lib/features/review/review-schemas';
import { getKeptReview } from '@/lib/features/review/kept-review';
import { ReviewFilter, resolveReviewScope } from '@/lib/features/review/review';
import { TABLES, buildReviewTable } from '@/lib/features/review/review-table';

const Input = ReviewFilter.extend({
  format: z.enum(['json', 'csv']).optional(),
  by: z.enum(TABLES).default('pipeline').describe('What a row of the CSV stands for.'),
});

export const GET = route(
  { right: 'read', summary: 'A period against the one before it.', input: Input, reply: ReviewReply },
  async ({ input, openView }) => {
    const view = await openView();
    const found = await getKeptReview(view, resolveReviewScope(view, input));
    if (input.format !== 'csv') return found;
    const { columns, rows } = buildReviewTable(found, input.by);
    return replyWithCsv(`review-by-${input.by}-${found.current.from}-to-${found.current.to}`, columns, rows);
  },
);
