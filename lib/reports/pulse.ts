import { MINUTE } from '@/lib/days';
import type { View } from '@/lib/view';
import type { Freshness } from './freshness';

/** Changes whenever an open page may be out of date: new data, a decision, or five minutes gone by. */
export async function pulseOf({ client, now }: View, { state, newestAt }: Freshness): Promise<string> {
  const latest = { orderBy: { id: 'desc' }, select: { id: true } } as const;
  const [event, decision] = await Promise.all([
    client.incidentEvent.findFirst(latest),
    client.auditEntry.findFirst(latest),
  ]);
  return [state, newestAt?.getTime(), event?.id, decision?.id, Math.floor(now.getTime() / (5 * MINUTE))].join(
    '/',
  );
}
