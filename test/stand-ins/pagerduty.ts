import { listen } from './server';

export const ROUTING_KEY = 'abcdef0123456789abcdef0123456789';

const CALLS_A_MINUTE = 120;

function findFault({ routing_key, event_action, dedup_key = '', payload }, text) {
  if (Buffer.byteLength(text) > 512_000) return 'The event is too large';
  if (routing_key !== ROUTING_KEY) return 'Invalid routing key';
  if (dedup_key.length > 255) return "'dedup_key' is too long";
  if (event_action !== 'trigger')
    return !(dedup_key && ['acknowledge', 'resolve'].includes(event_action)) && 'Invalid action';
  const { summary, source, severity } = payload ?? {};
  const isWhole =
    summary?.length <= 1024 && source && ['critical', 'error', 'warning', 'info'].includes(severity);
  return !isWhole && "'payload' is invalid";
}

/**
 * The Events API v2. `pages` has every alert that it opened. Set `minute` to move its clock, and `trouble` to a
 * function of the event that gives a reply in place of 202. With `taken: true` in that reply, the event still counts.
 */
export async function startPagerDuty() {
  const service = { pages: [], events: [], minute: 0, limit: CALLS_A_MINUTE, trouble: () => null };
  const calls = [];
  const server = await listen(({ method, url, text }) => {
    if (method !== 'POST' || url.pathname !== '/v2/enqueue') return { status: 404 };
    if (calls.filter((minute) => minute > service.minute - 1).length >= service.limit) return { status: 429 };
    calls.push(service.minute);
    const event = JSON.parse(text);
    const fault = findFault(event, text);
    if (fault) return { status: 400, body: { status: 'invalid event', errors: [fault] } };
    const trouble = service.trouble(event);
    if (trouble && !trouble.taken) return trouble;

    const { event_action: action, dedup_key: key } = event;
    service.events.push(event);
    const open = service.pages.find((page) => page.key === key && page.state !== 'resolved');
    if (action === 'trigger' && !open) service.pages.push({ key, state: 'triggered', ...event.payload });
    if (action !== 'trigger' && open) open.state = `${action}d`;
    return trouble ?? { status: 202, body: { status: 'success', dedup_key: key } };
  });
  return Object.assign(service, server, {
    config: { routingKey: ROUTING_KEY, address: `${server.address}/v2/enqueue` },
    /** Such as "incident triggered". */
    listStates: () => service.pages.map(({ key, state }) => `${key.split('/')[1]} ${state}`),
  });
}
