import { countBy } from 'es-toolkit';
import { z } from 'zod';
import { hashOf } from '@/lib/base/hash';
import { findPipelinesInScope } from '@/lib/view/scope';
import { type View, perView, getPipelineFields, listCurrentPipelines } from '@/lib/view/view';
import { loadAcceptances } from './decide';
import { loadHistory } from './history';
import { joinByEdge } from './join-by-edge';
import { lintPipelines } from './lint-stored';
import { RULE_NAMES, type Rule, SEVERITIES } from '@/lib/rules/lint/rules';

export const FindingFilter = z.object({
  workspace: z.string().optional(),
  pipeline: z.string().optional(),
  rule: z.enum(RULE_NAMES).optional(),
  /** One severity, the findings whose trap has sprung, or the accepted ones, which no other view holds. */
  show: z.enum(['all', 'happened', ...SEVERITIES, 'accepted']).default('all'),
  order: z.enum(['history', 'severity', 'pipeline']).default('history'),
});

/** Findings across the estate. Those that run history shows to have happened come first. The pages ask for one for each edge. */
export const listFindings = perView(
  async (view: View, { rule, show, order, ...place }: z.output<typeof FindingFilter>, per?: 'edge') => {
    const chosen = findPipelinesInScope(view, place);
    const pipelineIds = listCurrentPipelines(view)
      .filter(({ id, kind }) => kind === 'pipeline' && (!chosen || chosen.includes(id)))
      .map(({ id }) => id);
    const [linted, historyOf, acceptanceOf] = await Promise.all([
      lintPipelines(view, pipelineIds),
      loadHistory(view, chosen),
      loadAcceptances(view),
    ]);
    const listAll = (only?: Rule) =>
      [...linted].flatMap(([pipelineId, findings]) => {
        const ofSteps = findings
          .filter((finding) => !only || finding.rule === only)
          .map((finding) => {
            const decided = finding.accepted ? undefined : acceptanceOf({ pipelineId, ...finding });
            return {
              ...finding,
              accepted: finding.accepted ?? decided?.reason ?? null,
              /** Null when the definition itself accepts it. */
              acceptedBy: decided?.acceptedBy ?? null,
            };
          });
        return (per ? joinByEdge(ofSteps) : ofSteps.map((finding) => ({ ...finding, also: [] }))).map(
          (finding) => ({
            id: hashOf(pipelineId, finding.rule, finding.step, finding.message),
            ...getPipelineFields(view, pipelineId),
            ...finding,
            ...historyOf(pipelineId, finding),
          }),
        );
      });
    const all = listAll();
    type Row = (typeof all)[number];
    const shows = (tab: typeof show) => (row: Row) =>
      row.accepted
        ? tab === 'accepted'
        : tab === 'all' || tab === row.severity || (tab === 'happened' && !!row.times);
    const ofRule = rule ? listAll(rule) : all;
    const rank = (row: Row) => SEVERITIES.indexOf(row.severity);
    const rows = ofRule
      .filter(shows(show))
      .sort(
        (a, b) =>
          (order === 'pipeline' ? a.pipeline.localeCompare(b.pipeline, 'en') : 0) ||
          (order === 'history' ? Number(!!b.times) - Number(!!a.times) : 0) ||
          rank(a) - rank(b) ||
          (b.times ?? 0) - (a.times ?? 0) ||
          b.runs - a.runs ||
          a.pipeline.localeCompare(b.pipeline, 'en'),
      );
    const tabs = FindingFilter.shape.show.unwrap().options;
    return {
      rows,
      counts: Object.fromEntries(tabs.map((tab) => [tab, ofRule.filter(shows(tab)).length])) as Record<
        typeof show,
        number
      >,
      byRule: countBy(all.filter(shows(show)), (row): string => row.rule),
      checked: linted.size,
      /** Pipelines with no definition, of which lint can say nothing. */
      unchecked: pipelineIds.length - linted.size,
    };
  },
);
export type EstateFinding = Awaited<ReturnType<typeof listFindings>>['rows'][number];
