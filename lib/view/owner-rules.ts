import { z } from 'zod';
import { recordAudit } from '@/lib/auth/audit';
import type { Actor } from '@/lib/auth/rights';
import { type Db, type Reader, type Tx, sql } from '@/lib/db';
import { query } from '@/lib/db/query';
import { writeAndJudge } from '@/lib/judge/judge';
import { refuseIfInFile } from '@/lib/store/loaders/file-entries';
import { markLineage } from '@/lib/store/queues/asset-marks';
import { UserError } from '@/lib/base/errors';
import { redactText } from '@/lib/base/redaction/redact';
import { ENVIRONMENTS, type OwnerRule, TIERS, sortNarrowestFirst } from '@/lib/rules/assets/ownership';

const name = z.string().trim().max(200).transform(redactText);
const pattern = name.optional().transform((text) => text || '*');
const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (typeof value === 'string' ? value.trim() : value) || null, schema.nullable());

export const OwnerRuleInput = z
  .object({
    pipeline: pattern,
    workspace: pattern,
    owner: optional(name),
    email: optional(z.email('must be an e-mail address')),
    team: optional(name),
    tier: optional(z.literal(TIERS, 'must be 1, 2 or 3')),
    environment: optional(z.enum(ENVIRONMENTS)),
    reports: z
      .array(name)
      .max(50)
      .default([])
      .transform((reports) => reports.filter(Boolean)),
  })
  .refine(
    (rule) => rule.owner || rule.email || rule.team || rule.tier || rule.environment || rule.reports.length,
    'Give an owner, a team, a tier, an environment or a report.',
  );

/** Teams that differ only in case are one team, spelled as its oldest rule spells it. */
export async function listOwnerRules(db: Reader) {
  const rules = await query<OwnerRule & { key: string }>(
    db,
    sql`SELECT * FROM "OwnerRule" ORDER BY "id" DESC`,
  );
  const spellings = new Map(rules.map(({ team }) => [team?.toLowerCase(), team]));
  return rules
    .map(({ key, ...rule }): OwnerRule => ({
      ...rule,
      team: spellings.get(rule.team?.toLowerCase()) ?? null,
    }))
    .sort(sortNarrowestFirst);
}

const describe = ({ workspace, pipeline }: Pick<OwnerRule, 'workspace' | 'pipeline'>) =>
  `${pipeline} in ${workspace}`;

async function requireRule(tx: Tx, id: number) {
  const rule = await tx.client.ownerRule.findUnique({ where: { id } });
  if (!rule) throw new UserError('not-found', 'There is no such rule. Someone may have deleted it.');
  return rule;
}

type RuleInput = z.output<typeof OwnerRuleInput>;

export const getRuleKey = ({ workspace, pipeline }: RuleInput) =>
  JSON.stringify([workspace, pipeline]).toLowerCase();

export async function writeOwnerRule(
  tx: Tx,
  actor: Actor,
  id: number | null,
  rule: RuleInput,
): Promise<{ id: number }> {
  const data = { ...rule, key: getRuleKey(rule) };
  if (id) await requireRule(tx, id);
  const twin = await tx.client.ownerRule.findUnique({ where: { key: data.key } });
  if (twin && twin.id !== id)
    throw new UserError('conflict', `There is already a rule for ${describe(twin)}. Edit that one.`);
  await recordAudit(tx, actor, id ? 'owners.edit' : 'owners.add', describe(rule), JSON.stringify(rule));
  await markLineage(tx, 'backfill');
  const select = { id: true };
  return id
    ? tx.client.ownerRule.update({ where: { id }, data, select })
    : tx.client.ownerRule.create({ data, select });
}

export async function dropOwnerRule(tx: Tx, actor: Actor, id: number): Promise<void> {
  await recordAudit(tx, actor, 'owners.delete', describe(await requireRule(tx, id)));
  await tx.client.ownerRule.delete({ where: { id } });
  await markLineage(tx, 'backfill');
}

export const saveOwnerRule = (db: Db, actor: Actor, id: number | null, rule: RuleInput) =>
  writeAndJudge(db, async (tx) => {
    await refuseIfInFile(tx, 'owners', id);
    return writeOwnerRule(tx, actor, id, rule);
  });

export const deleteOwnerRule = (db: Db, actor: Actor, id: number) =>
  writeAndJudge(db, async (tx) => {
    await refuseIfInFile(tx, 'owners', id);
    await dropOwnerRule(tx, actor, id);
  });
