import { setFlagsFromString } from 'node:v8';

/** Trades a little speed for memory, which an import would otherwise fill with garbage. Call it before the database opens. */
export function spareMemory(): void {
  // On a large machine V8 lets the heap reach four times what is in use.
  setFlagsFromString('--heap-growing-percent=30');
  setFlagsFromString('--semi-space-growth-factor=1');
}
