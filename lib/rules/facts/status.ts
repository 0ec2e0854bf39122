import { memoizeByText } from '@/lib/base/collections';

export type State = 'succeeded' | 'failed' | 'cancelled' | 'running' | 'skipped' | 'inactive' | 'unknown';

const STATES = new Map<string, State>([
  ['succeeded', 'succeeded'],
  ['completed', 'succeeded'],
  ['failed', 'failed'],
  ['timedout', 'failed'],
  ['cancelled', 'cancelled'],
  ['canceled', 'cancelled'],
  ['canceling', 'running'],
  ['cancelling', 'running'],
  ['inprogress', 'running'],
  ['queued', 'running'],
  ['notstarted', 'running'],
  ['skipped', 'skipped'],
  // Fabric passed the run over, because an earlier one was still going.
  ['deduped', 'skipped'],
  ['inactive', 'inactive'],
]);

const plain = memoizeByText((status) => status.toLowerCase().replace(/[\s_]/g, ''));

/** What a service's status word means. */
export const toState = memoizeByText((status): State => STATES.get(plain(status)) ?? 'unknown');

export const saysTimedOut = (status: string) => plain(status) === 'timedout';

/** How far along a status is, from 0 to 4. A run never moves to a lower one. */
export function rankProgress(status: string): number {
  const state = toState(status);
  if (state === 'running')
    return /^(queued|notstarted)$/.test(plain(status)) ? 0 : plain(status) === 'inprogress' ? 1 : 2;
  return state === 'unknown' ? 3 : 4;
}
