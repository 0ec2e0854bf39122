import { flatMap } from 'es-toolkit';
import type { FamilyMember } from './diagnose';
import { hasFailed, getItemName } from './items';
import { summariseError } from '@/lib/rules/errors/unwrap';

/** A hundred long errors. Every list of runs reads past this text. */
const LONGEST = 200_000;

/** What a search finds a run by: its id, its causes, its loop items, and each distinct error in full. */
export function buildSearchText({
  facts,
  diagnosis: { causes, steps },
  layout,
}: Pick<FamilyMember, 'facts' | 'diagnosis' | 'layout'>): string {
  const words = [
    facts.id,
    ...causes.flatMap(({ cause }) => [cause.step, cause.serviceCode, ...cause.teamCodes, ...cause.items]),
    ...causes.flatMap(({ cause: { message } }) => {
      // A summary may join parts that the message holds apart.
      const summary = summariseError(message);
      return message.includes(summary) ? message : [message, summary];
    }),
    ...flatMap(layout.items, ({ attempts }) => attempts.filter(hasFailed)).map(({ message }) => message),
    ...facts.log.flatMap(({ failure, message, item }) => (failure ? [message, item] : [])),
    // Only the items that outlast retention: those of a copy, and those of a step that had a failure.
    ...flatMap(steps, ({ loads }) => loads?.map(([item]) => item) ?? []).sort(),
    ...flatMap([...layout.byStep.values()], (items) =>
      items.some(({ attempts }) => attempts.some(hasFailed)) ? items.map(getItemName) : [],
    ),
  ];
  return [...new Set(words.filter(Boolean))].join('\n').slice(0, LONGEST).toLowerCase().toWellFormed();
}
