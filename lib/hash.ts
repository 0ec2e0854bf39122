import { createHash } from 'node:crypto';

/** A short, stable key for any JSON value. */
export const hashOf = (...parts: unknown[]) =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 24);
