import type { ValueNode } from '@humanwhocodes/momoa';
import type { Runbook } from '@/lib/formats/facts';
import { activityNodes, nodeAt, parseWithPositions } from '@/lib/formats/json-positions';
import { lint } from './lint';
import type { Sources } from './read-sources';
import type { Rule } from './rules';

/** Lints what was read, and gives each finding its line in the file. */
export function lintSources(
  { pipelines, unreadable, skipped }: Sources,
  runbooks: Runbook[] | null,
  ignored: Rule[],
) {
  // A file's pipelines come together, and keeping every file's tree doubles the time that parsing takes.
  let last: { text: string; tree: ValueNode } | undefined;
  const treeOf = (text: string) =>
    (last = last?.text === text ? last : { text, tree: parseWithPositions(text) }).tree;
  return {
    pipelines: pipelines.map((pipeline) => {
      const found = lint(pipeline, runbooks).filter(({ rule }) => !ignored.includes(rule));
      const nodes = activityNodes(found.length ? nodeAt(treeOf(pipeline.text), ...pipeline.path) : undefined);
      const placed = found.map((finding) => ({
        ...finding,
        line: nodeAt(nodes.get(finding.step)?.node, 'name')?.loc.start.line ?? 1,
      }));
      return {
        name: pipeline.name,
        file: pipeline.file.path,
        findings: placed.filter(({ accepted }) => !accepted),
        accepted: placed.filter(({ accepted }) => accepted),
      };
    }),
    unreadable: unreadable.map(({ file, reason }) => ({ file, reason })),
    skipped,
  };
}
export type LintReport = ReturnType<typeof lintSources>;
