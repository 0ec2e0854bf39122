import { countBy } from 'es-toolkit';
import { z } from 'zod';
import { hashOf } from '@/lib/hash';
import { type CurrentPipeline, loadCurrentPipelines } from '@/lib/paths/known-pipelines';
import { pipelinesIn } from '@/lib/reports/scope';
import { validate } from '@/lib/validate';
import { type View, pipelineOf } from '@/lib/view';
import { loadHistory } from './history';
import { lint } from './lint';
import { RULE_NAMES, SEVERITIES } from './rules';
import type { Finding } from './types';

const CACHE_SIZE = 5000;

// The key holds everything that a result depends on, so an entry is never out of date.
const cache = new Map<string, Finding[]>();

/** The findings in the newest definitions of some pipelines. One with no definition is left out. */
export async function lintPipelines(view: View, pipelineIds: string[]): Promise<Map<string, Finding[]>> {
  const known = await loadCurrentPipelines(view, pipelineIds);
  const runbooks = view.runbooks.length ? view.runbooks : null;
  const codes = hashOf(view.runbooks.map(({ errorCode, pipeline }) => [errorCode, pipeline]));
  if (cache.size > CACHE_SIZE) cache.clear();

  function findingsIn(pipeline: CurrentPipeline): Finding[] {
    const children = [...pipeline.calls].map(([step, id]) => [step, known.get(id)?.hash]);
    const key = hashOf(pipeline.hash, pipeline.name, children, codes);
    const findings = cache.get(key) ?? lint(pipeline, runbooks);
    cache.set(key, findings);
    return findings;
  }

  return new Map(
    pipelineIds.flatMap((id) => known.get(id) ?? []).map((pipeline) => [pipeline.id, findingsIn(pipeline)]),
  );
}

export const FindingFilter = z.object({
  workspace: z.string().optional(),
  pipeline: z.string().optional(),
  rule: z.enum(RULE_NAMES).optional(),
  /** One severity, the findings whose trap has sprung, or the accepted ones, which no other view holds. */
  show: z.enum(['all', 'happened', ...SEVERITIES, 'accepted']).default('all'),
  sort: z.enum(['history', 'severity', 'pipeline']).default('history'),
});

/** Findings across the estate. Those that run history shows to have happened come first. */
export async function listFindings(view: View, input: unknown) {
  const { rule, show, sort, ...place } = validate(FindingFilter, input);
  const chosen = pipelinesIn(view, place);
  const live = await view.client.pipeline.findMany({ where: { mergedIntoId: null }, select: { id: true } });
  const pipelineIds = live.map(({ id }) => id).filter((id) => !chosen || chosen.includes(id));
  const [linted, historyOf] = await Promise.all([
    lintPipelines(view, pipelineIds),
    loadHistory(view, chosen),
  ]);
  const all = [...linted].flatMap(([pipelineId, findings]) =>
    findings.map((finding) => ({
      id: hashOf(pipelineId, finding.rule, finding.step, finding.message),
      ...pipelineOf(view, pipelineId),
      ...finding,
      ...historyOf(pipelineId, finding),
    })),
  );
  type Row = (typeof all)[number];
  const shows = (tab: typeof show) => (row: Row) =>
    row.accepted
      ? tab === 'accepted'
      : tab === 'all' || tab === row.severity || (tab === 'happened' && !!row.times);
  const ofRule = all.filter((row) => !rule || row.rule === rule);
  const rank = (row: Row) => SEVERITIES.indexOf(row.severity);
  const rows = ofRule
    .filter(shows(show))
    .sort(
      (a, b) =>
        (sort === 'pipeline' ? a.pipeline.localeCompare(b.pipeline, 'en') : 0) ||
        (sort === 'history' ? Number(!!b.times) - Number(!!a.times) : 0) ||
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
}
export type EstateFinding = Awaited<ReturnType<typeof listFindings>>['rows'][number];
