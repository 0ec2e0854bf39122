import { once } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import type { Runbook } from '@/lib/rules/facts/facts';
import type { Cause } from './types';
import { summariseError, findInnerCode } from '@/lib/rules/errors/unwrap';

export type MatchedBy = 'team-code' | 'inner-code' | 'pattern' | 'service-code';

export type Matchable = Pick<Cause, 'message' | 'serviceCode' | 'teamCodes'> & { pipeline: string };

/** Whether the parts between stars occur in order. No regular expression, so no pattern can make it slow. */
function holdsInOrder(text: string, parts: string[]): boolean {
  let from = 0;
  for (const part of parts) {
    const at = text.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return true;
}

export const matchesGlob = (name: string, glob: string) =>
  holdsInOrder(`\0${name}\0`.toLowerCase(), `\0${glob}\0`.toLowerCase().split('*'));

const splitPattern = (pattern: string) => pattern.toLowerCase().split('*');

/** Tries the parts of patterns on a message, both as it was written and as it is shown. */
function compileMessage(message: string): (parts: string[]) => boolean {
  const texts = once(() => [message.toLowerCase(), summariseError(message).toLowerCase()]);
  return (parts) => texts().some((text) => holdsInOrder(text, parts));
}

export function compilePattern(message: string): (pattern: string) => boolean {
  const holds = compileMessage(message);
  return (pattern) => holds(splitPattern(pattern));
}

const literalLength = (text: string) => text.replaceAll('*', '').length;

/** More conditions first, then an exact pipeline before a glob, then the longer text. */
function byNarrowness(a: Runbook, b: Runbook): number {
  const measures = ({ pipeline, pattern }: Runbook) => [
    Number(literalLength(pipeline) > 0) + Number(literalLength(pattern) > 0),
    Number(!!pipeline && !pipeline.includes('*')),
    literalLength(pipeline),
    literalLength(pattern),
  ];
  const [first, second] = [measures(a), measures(b)];
  return (
    second.map((measure, i) => measure - (first[i] ?? 0)).find(Boolean) ??
    (a.pipeline + a.pattern < b.pipeline + b.pattern ? -1 : 1)
  );
}

/** For matching many failures with one table. */
export function compileRunbooks<R extends Runbook>(runbooks: R[]) {
  const byCode = groupInto(
    runbooks.map((runbook) => ({ runbook, parts: splitPattern(runbook.pattern) })),
    ({ runbook }) => runbook.errorCode.toLowerCase(),
  );
  return (cause: Matchable): (R & { matchedBy: MatchedBy }) | null => {
    if (!byCode.size) return null;
    const service = cause.serviceCode.toLowerCase();
    const holds = compileMessage(cause.message);
    const levels: [MatchedBy, string][] = [
      ...cause.teamCodes
        .filter((code) => code.toLowerCase() !== service)
        .map((code): [MatchedBy, string] => ['team-code', code]),
      ['inner-code', findInnerCode(cause.message)],
      ['pattern', ''],
      ['service-code', service],
    ];
    for (const [matchedBy, code] of levels) {
      if (!code && matchedBy !== 'pattern') continue;
      const [best] = (byCode.get(code.toLowerCase()) ?? [])
        .filter(
          ({ runbook: { pipeline, pattern }, parts }) =>
            (!pattern || holds(parts)) && (!pipeline || matchesGlob(cause.pipeline, pipeline)),
        )
        .map(({ runbook }) => runbook)
        .sort(byNarrowness);
      if (best) return { ...best, matchedBy };
    }
    return null;
  };
}

export const matchRunbook = <R extends Runbook>(cause: Matchable, runbooks: R[]) =>
  compileRunbooks(runbooks)(cause);
