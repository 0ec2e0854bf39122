import { badInput } from '@/lib/errors';
import type { SourceKind } from './kind';

export const SOURCE_KINDS: SourceKind[] = [];

export function kindNamed(name: string): SourceKind {
  const kind = SOURCE_KINDS.find((candidate) => candidate.name === name);
  if (kind) return kind;
  throw badInput(`kind: must be one of ${SOURCE_KINDS.map((known) => known.name).join(', ')}`);
}
