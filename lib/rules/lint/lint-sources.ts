import { memoize } from 'es-toolkit';
import { listStepEffects } from '@/lib/rules/effects/steps';
import type { Runbook } from '@/lib/rules/facts/facts';
import { locateActivities, parseWithLines, valueAt } from '@/lib/rules/formats/json/json-positions';
import { lintPipeline } from './lint';
import type { Sources } from './read-sources';
import type { Rule } from './rules';
import type { Finding } from './types';

export interface PlacedFinding extends Finding {
  line: number;
  /** Only against a baseline. */
  isNew?: boolean;
  /** Only when a server was asked. */
  history?: { times: number | null; text: string };
}

/** Lints what was read, and gives each finding its line in the file. */
export function lintSources(
  { pipelines, unreadable, skipped }: Sources,
  runbooks: Runbook[] | null,
  ignored: Rule[],
) {
  const rootOf = memoize(parseWithLines);
  return {
    pipelines: pipelines.map((pipeline) => {
      const found = lintPipeline(pipeline, runbooks).filter(({ rule }) => !ignored.includes(rule));
      const activities = locateActivities(found.length && valueAt(rootOf(pipeline.text), pipeline.path));
      const placed = found.map((finding): PlacedFinding => ({
        ...finding,
        line: activities.get(finding.step)?.line ?? 1,
      }));
      return {
        name: pipeline.name,
        file: pipeline.file.path,
        steps: listStepEffects(pipeline),
        findings: placed.filter(({ accepted }) => !accepted),
        accepted: placed.filter(({ accepted }) => accepted),
      };
    }),
    unreadable: unreadable.map(({ file, reason }) => ({ file, reason })),
    skipped,
  };
}
export type LintReport = ReturnType<typeof lintSources> & { historyError?: string };
