import type { Row } from '@/lib/db';
import { readQueuedAlerts } from './queue-alerts';

/**
 * Of the waiting messages, oldest first, those that stand behind an earlier one to the same recipient on the same topic.
 * So a recovery never overtakes its alert, and one recipient never holds up another.
 */
export function findBlockedIds(waiting: Row.AlertDelivery[]): Set<number> {
  const [ahead, blocked] = [new Set<string>(), new Set<number>()];
  for (const delivery of waiting) {
    const { id, channelId, recipient } = delivery;
    const keys = readQueuedAlerts(delivery).map(({ topic }) => `${channelId} ${recipient} ${topic}`);
    if (keys.some((key) => ahead.has(key))) blocked.add(id);
    keys.forEach((key) => ahead.add(key));
  }
  return blocked;
}

export function explainWait(
  { error, attempts, dueAt }: Row.AlertDelivery,
  { isPaused, isBlocked, now }: { isPaused: boolean; isBlocked: boolean; now: Date },
): string {
  if (isPaused) return 'The channel is paused.';
  if (isBlocked) return 'An earlier message about the same problem must arrive first.';
  if (error) return attempts ? 'The last try failed.' : 'The receiver asked Failpath to slow down.';
  return !attempts && dueAt > now
    ? 'This recipient just got an alert with the same cause. Further alerts will be sent together.'
    : 'It is next in line to be sent.';
}
