export const DEFAULT_ERROR_WORDS = [
  'ERROR',
  'FAILED',
  'BUSINESS_ERROR',
  'TECHNICAL_ERROR',
  'VALIDATION_FAILED',
];

/** The error word that a notebook's exit value starts with. `ERROR_NO_ROWS` has one; `errors: 0` and `error_count=0` do not. */
export function errorWordOf(exitValue: string | undefined, words: string[]): string | undefined {
  const text = exitValue?.replace(/^["'\s]+/, '');
  if (!text) return undefined;
  return words
    .toSorted((a, b) => b.length - a.length)
    .find(
      (word) =>
        text.toUpperCase().startsWith(word.toUpperCase()) &&
        !/^(?:[\p{L}\p{N}]|_\p{Ll})/u.test(text.slice(word.length)),
    );
}

export const isBusinessWord = (word: string) => /business|validation/i.test(word);
