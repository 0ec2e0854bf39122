import type { Attempt, Mention, Run } from '@/lib/formats/facts';
import { progressOf } from '@/lib/formats/status';
import { hashOf } from '@/lib/hash';

// A version is a string that sorts as precedence does. It ends in a hash, so two different rows never tie.

const digits = (value: number, width: number) =>
  String(Math.min(value, 10 ** width - 1)).padStart(width, '0');

const filled = (row: object) => Object.values(row).filter(Boolean).length;

/** The row that says more wins. */
export const versionOf = (row: object, ...first: string[]) =>
  [...first, digits(filled(row), 2), digits(JSON.stringify(row).length, 6), hashOf(row).slice(0, 12)].join(
    '',
  );

export const runVersion = (run: Run, updatedAt: Date | null) =>
  versionOf(run, String(progressOf(run.status)), digits(updatedAt?.getTime() ?? 0, 14));

export const attemptVersion = (attempt: Attempt) => versionOf(attempt, String(progressOf(attempt.status)));

const TRUST: Mention['source'][] = ['log', 'activity', 'run'];

export const mentionVersion = (mention: Mention) =>
  versionOf(mention, String(TRUST.indexOf(mention.source)), mention.workspace ? '1' : '0');
