export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Follows keys without regard to case, since the services and their tools do not agree on it. */
export function dig(value: unknown, ...path: string[]): unknown {
  let current = value;
  for (const key of path) {
    if (!isObject(current)) return undefined;
    if (Object.hasOwn(current, key)) {
      current = current[key];
      continue;
    }
    const wanted = key.toLowerCase();
    const found = Object.keys(current).find(
      (other) => other.length === key.length && other.toLowerCase() === wanted,
    );
    current = found === undefined ? undefined : current[found];
  }
  return current;
}

export function textAt(value: unknown, ...path: string[]): string {
  const found = dig(value, ...path);
  return typeof found === 'string' ? found.trim() : typeof found === 'number' ? String(found) : '';
}

export function numberAt(value: unknown, ...path: string[]): number | undefined {
  const text = textAt(value, ...path);
  return text && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

export function listAt(value: unknown, ...path: string[]): unknown[] {
  const found = dig(value, ...path);
  return Array.isArray(found) ? found : [];
}
