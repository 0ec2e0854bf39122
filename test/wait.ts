import { vi } from 'vitest';

/** Waits for a state, however slow the machine. */
export const until = (condition) => vi.waitUntil(condition, { timeout: 150_000, interval: 25 });
