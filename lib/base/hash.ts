import { hash } from 'node:crypto';

const hashText = (text: string) => hash('sha256', text).slice(0, 24);

/** The key that `hashOf` gives for values that are already JSON text. */
export const hashOfJson = (json: string) => hashText(`[${json}]`);

/** A short, stable key for any JSON value. */
export const hashOf = (...parts: unknown[]) => hashText(JSON.stringify(parts));
