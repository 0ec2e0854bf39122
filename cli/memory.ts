import { Session } from 'node:inspector/promises';
import { performance } from 'node:perf_hooks';
import { setFlagsFromString } from 'node:v8';
import { idleness } from '@/lib/base/idleness';

/** On a large machine V8 would let an import fill four times the memory that it uses. Call it before the database opens. */
export const spareMemory = () => setFlagsFromString('--heap-growing-percent=30');

/** For a process that is mostly idle. It holds 40 MB less, and its imports are a little slower. */
export function spareMoreMemory(): void {
  spareMemory();
  setFlagsFromString('--semi-space-growth-factor=1');
}

/** For the web server, which must not pause often, and for judging an import. The heap may double between collections. */
export const spareSomeMemory = () => setFlagsFromString('--heap-growing-percent=100');

/** Without these, glibc keeps most of what a busy process has freed. Other allocators ignore them. */
export const ALLOCATOR_SETTINGS = { MALLOC_ARENA_MAX: '2', MALLOC_TRIM_THRESHOLD_: '131072' };

const QUIET_MS = 8000;
const QUIET_SHARE = 0.05;
const WORTH_RETURNING_BYTES = 10e6;

/** The inspector is Node's only way to ask for a collection that also shrinks the heap. This opens no port. */
async function collectGarbage() {
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  // Not from within the inspector's own answer.
  setImmediate(() => session.disconnect());
}

/** An idle process collects no garbage, so it would stay as large as its busiest moment made it. */
export function returnMemoryWhenIdle(): void {
  let [before, settledBytes] = [performance.eventLoopUtilization(), 0];
  async function check() {
    const now = performance.eventLoopUtilization();
    const isQuiet = performance.eventLoopUtilization(now, before).utilization < QUIET_SHARE;
    const hasGrown = process.memoryUsage.rss() > settledBytes + WORTH_RETURNING_BYTES;
    if (isQuiet && hasGrown) {
      await collectGarbage();
      idleness.publish({});
    }
    // Freed pages go back a moment after a collection, so the lowest reading since then counts.
    settledBytes = Math.min(process.memoryUsage.rss(), isQuiet && hasGrown ? Infinity : settledBytes);
    before = performance.eventLoopUtilization();
  }
  setInterval(() => void check(), QUIET_MS).unref();
}
