import { listSome } from '@/lib/base/words';
import { matchesGlob } from '@/lib/rules/diagnosis/runbook-match';

export const TIERS = [1, 2, 3] as const;
export const ENVIRONMENTS = ['production', 'test', 'development'] as const;

/** Unknown parts are null. */
export interface Ownership {
  owner: string | null;
  /** Where alerts for the owner go. */
  email: string | null;
  team: string | null;
  /** 1 matters most. */
  tier: (typeof TIERS)[number] | null;
  environment: (typeof ENVIRONMENTS)[number] | null;
  /** The reports that read what the pipeline loads. */
  reports: string[];
}

/** `pipeline` and `workspace` are names, with `*` for anything. */
export interface OwnerRule extends Ownership {
  id: number;
  pipeline: string;
  workspace: string;
}

interface Named {
  name: string;
  workspace: string;
}

export const ruleCovers = (rule: Pick<OwnerRule, 'pipeline' | 'workspace'>, { name, workspace }: Named) =>
  matchesGlob(name, rule.pipeline) && matchesGlob(workspace, rule.workspace);

const exactness = (pattern: string) => (pattern.includes('*') ? pattern.replaceAll('*', '').length : 1000);

export const sortNarrowestFirst = (a: OwnerRule, b: OwnerRule) =>
  exactness(b.pipeline) - exactness(a.pipeline) ||
  exactness(b.workspace) - exactness(a.workspace) ||
  a.id - b.id;

/** Each field comes from the narrowest rule that sets it, and reports add up. */
export function resolveOwnership(pipeline: Named, rules: OwnerRule[]): Ownership {
  const covering = rules.filter((rule) => ruleCovers(rule, pipeline)).sort(sortNarrowestFirst);
  const first = <Field extends keyof Ownership>(field: Field) =>
    covering.find((rule) => rule[field])?.[field] ?? null;
  // An address stays with its owner, or one person's alerts would go to another.
  const owning = covering.find(({ owner, email }) => owner || email);
  return {
    owner: owning?.owner ?? owning?.email ?? null,
    email: owning?.email ?? null,
    team: first('team'),
    tier: first('tier'),
    environment: first('environment'),
    reports: [...new Set(covering.flatMap(({ reports }) => reports))],
  };
}

// A pipeline that nobody has described may well be production, so it never ranks below one known to matter little.
const environmentRank = ({ environment }: Ownership) => ENVIRONMENTS.indexOf(environment ?? 'production');
const tierRank = ({ tier }: Ownership) => tier ?? 2.5;

/** A whole number, the least first: production, then by tier. */
export const getImportance = (ownership: Ownership) =>
  environmentRank(ownership) * 10 + tierRank(ownership) * 2;

export const compareImportance = (a: Ownership, b: Ownership) => getImportance(a) - getImportance(b);

export function isOwnedBy({ owner, email }: Ownership, person: { name: string; email?: string }): boolean {
  const names = [person.name, person.email].flatMap((name) => (name ? name.toLowerCase() : []));
  return [owner, email].some((name) => name && names.includes(name.toLowerCase()));
}

/** Whose some pipelines are, in the same words on every page. The team stands in where no owner is named. */
export function describeOwners(ownerships: Ownership[]): string | null {
  const names = [...new Set(ownerships.flatMap(({ owner, team }) => owner ?? team ?? []))].sort();
  const label = ownerships.some(({ owner }) => owner) ? 'Owner' : 'Team';
  return names.length ? `${label}${names.length > 1 ? 's' : ''}: ${listSome(names)}` : null;
}
