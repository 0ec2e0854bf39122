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
