import type { Figures } from './figures';
import type { Review } from './review';

export const GROUPINGS = ['pipeline', 'team', 'workspace'] as const;
export type Grouping = (typeof GROUPINGS)[number];

const COUNTS = ['finished', 'failed', 'swallowed', 'accepted', 'unrecovered', 'unchecked', 'cancelled'] as const;
const RATES = { reported: 'reported_rate', true: 'true_rate', unrecovered: 'unrecovered_rate', perPipeline: 'per_pipeline_rate' } as const;

const columnsOf = ({ runs, rates }: Figures, prefix: string) =>
  Object.fromEntries([
    ...COUNTS.map((name) => [prefix + name, runs[name]]),
    ...Object.entries(RATES).map(([key, name]) => {
      const rate = rates[key as keyof typeof RATES];
      return [prefix + name, rate === null ? null : Number(rate.toFixed(6))];
    }),
  ]) as Record<string, number | null>;

/** A row for each group and none for the total, so that each count column sums to the review's figure. */
export function reviewTable(review: Review, by: Grouping) {
  const groups = {
    pipeline: review.pipelines.map(({ team, workspace, pipeline, ...row }) => ({ names: { team, workspace, pipeline }, ...row })),
    team: review.teams.map(({ team, ...row }) => ({ names: { team }, ...row })),
    workspace: review.workspaces.map(({ workspace, ...row }) => ({ names: { workspace }, ...row })),
  };
  return groups[by].map(({ names, current, previous }) => ({
    from: review.current.from,
    to: review.current.to,
    ...names,
    ...columnsOf(current, ''),
    ...columnsOf(previous, 'previous_'),
  }));
}
