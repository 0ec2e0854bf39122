import { omit } from 'es-toolkit';
import { z } from 'zod';
import { OwnerRuleInput, dropOwnerRule, getRuleKey, writeOwnerRule } from '@/lib/view/owner-rules';
import { AUTHOR, type Section } from './section';

type Rule = z.output<typeof OwnerRuleInput>;

export const owners: Section<Rule> = {
  name: 'owners',
  noun: 'owner rule',
  schema: OwnerRuleInput,
  documented: z.strictObject(OwnerRuleInput.shape).partial(),
  getKey: getRuleKey,
  getLabel: ({ pipeline, workspace }) => `for ${pipeline} in ${workspace}`,
  // As they are stored, and not with the one spelling of a team that the pages show.
  list: async ({ client }) =>
    (await client.ownerRule.findMany({ orderBy: { id: 'asc' } })).map((row) => ({
      id: String(row.id),
      entry: omit(row, ['id', 'key']) as Rule,
    })),
  write: async (tx, rule, id) => ({
    id: String((await writeOwnerRule(tx, AUTHOR, id ? Number(id) : null, rule)).id),
  }),
  remove: (tx, id) => dropOwnerRule(tx, AUTHOR, Number(id)),
};
