import { listSome, pluralise } from '@/lib/base/words';
import type { ShownCredential } from '@/lib/intake/credentials/list';

export function describeUses({ sources, sendsMail }: ShownCredential): string {
  const uses = [
    ...(sendsMail ? ['e-mail alerts'] : []),
    ...(sources.length ? [`${pluralise(sources.length, 'source')}: ${listSome(sources)}`] : []),
  ];
  return uses.length ? `Used by ${uses.join(' and ')}.` : 'Nothing uses it.';
}
