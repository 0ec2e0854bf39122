import { setFlagsFromString } from 'node:v8';

/** On a large machine V8 would let an import fill four times the memory that it uses. Call it before the database opens. */
export const spareMemory = () => setFlagsFromString('--heap-growing-percent=30');

/** For a process that is mostly idle. It holds 40 MB less, and its imports are a little slower. */
export function spareMoreMemory(): void {
  spareMemory();
  setFlagsFromString('--semi-space-growth-factor=1');
}
