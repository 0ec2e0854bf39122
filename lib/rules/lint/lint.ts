import { memoize } from 'es-toolkit';
import { createEffectFinder } from '@/lib/rules/effects/effect';
import { type Catalog, NO_CATALOG } from '@/lib/rules/facts/effects';
import { findStructureFaults } from '@/lib/rules/definitions/structure';
import { buildModel, simulateFailure } from '@/lib/rules/definitions/what-if';
import { type KnownPipeline, addNotifiers } from '@/lib/rules/definitions/what-if-table';
import { type Wired, buildWiring } from '@/lib/rules/definitions/wiring';
import type { Runbook } from '@/lib/rules/facts/facts';
import { redactText } from '@/lib/base/redaction/redact';
import { findAcceptance } from './accept';
import { colourChecks } from './check-colour';
import { handlerChecks } from './check-handlers';
import { settingChecks } from './check-settings';
import { buildRethrowFix, buildSkippedEdgeFix } from './fix';
import { RULES, RULE_NAMES, type Rule, SEVERITIES } from './rules';
import type { Checks, Context, Finding, Problem } from './types';

const isActive = ({ step, containers }: Wired) => ![step, ...containers].some(({ inactiveAs }) => inactiveAs);

function findingOf(rule: Rule, wired: Wired, problem: Problem, context: Context): Finding {
  const accepted = findAcceptance(wired, rule);
  const mend =
    rule === 'swallows-failure'
      ? buildRethrowFix
      : rule === 'handler-misses-failures'
        ? buildSkippedEdgeFix
        : null;
  return {
    rule,
    severity: problem.severity ?? RULES[rule].severity,
    step: wired.step.name,
    message: redactText(problem.message),
    about: problem.about ?? [],
    stakes: (problem.stakes ?? []).map((text) => redactText(text)),
    edge: problem.edge ? redactText(problem.edge) : null,
    accepted: accepted && redactText(accepted),
    fix: mend && !accepted ? mend(wired, context) : null,
  };
}

/** Every finding in a pipeline, worst first, accepted ones included. */
export function lintPipeline(
  pipeline: KnownPipeline & { catalog?: Catalog },
  runbooks: Runbook[] | null = null,
): Finding[] {
  const faults = findStructureFaults(pipeline.definition);
  const model = buildModel(addNotifiers(pipeline));
  const effectOf = createEffectFinder({
    wiring: buildWiring(pipeline.definition),
    catalog: pipeline.catalog ?? NO_CATALOG,
  });
  const context: Context = {
    pipeline: pipeline.name,
    model,
    runbooks,
    effectOf: (step) => effectOf({ step, type: '' }).effect,
    endingOf: memoize((step: string) => {
      const wired = model.wiring.get(step);
      return wired ? simulateFailure(model, wired) : null;
    }),
  };
  const run = (checks: Checks, steps: Wired[]) =>
    RULE_NAMES.flatMap((rule) =>
      steps.flatMap((wired) => {
        const problem = checks[rule]?.(wired, context);
        return problem ? [findingOf(rule, wired, problem, context)] : [];
      }),
    );
  const steps = [...model.wiring.values()];
  const findings = [
    // No service runs a definition with a fault, so there is nothing to simulate and no accepting it.
    ...faults.map((fault): Finding => ({
      ...fault,
      severity: 'error',
      about: [],
      stakes: [],
      edge: null,
      accepted: null,
      fix: null,
    })),
    ...(faults.length ? [] : run({ ...colourChecks, ...handlerChecks }, steps)),
    ...run(settingChecks, steps.filter(isActive)),
  ];
  return findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}
