import { detachText } from './detach';

/** Groups by a key that may be any text, which a plain object could not hold safely. */
export function groupInto<T, Key>(values: Iterable<T>, keyOf: (value: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return groups;
}

export const indexBy = <T, Key>(values: T[], keyOf: (value: T) => Key) =>
  new Map(values.map((value) => [keyOf(value), value]));

const [REMEMBERED, LONGEST_REMEMBERED] = [2000, 200];

/** Remembers the answers for short texts. For a pure function that is asked about the same few names without end. */
export function memoizeByText<Answer>(ask: (text: string) => Answer): (text: string) => Answer {
  // Boxed, since an answer may be undefined.
  const answers = new Map<string, [Answer]>();
  return (text) => {
    if (text.length > LONGEST_REMEMBERED) return ask(text);
    let known = answers.get(text);
    if (!known) {
      if (answers.size >= REMEMBERED) answers.clear();
      const key = detachText(text);
      answers.set(key, (known = [ask(key)]));
    }
    return known[0];
  };
}

/** For `sort`. Unlike `localeCompare`, it is the same on every machine. */
export const compareText = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0);
