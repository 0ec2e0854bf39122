import { atMost, percentile } from './report';
import type { Server } from './server';

/** Times a request while the data stays as it is, and then as the first to come after each of many writes. */
export async function sample(
  server: Server,
  warmUp: number,
  samples: number,
  time: (turn: number) => Promise<number>,
) {
  const times = { unchanged: [] as number[], afterWrite: [] as number[] };
  let turn = 0;
  while (turn < warmUp) await time(turn++);
  while (times.unchanged.length < samples) times.unchanged.push(await time(turn++));
  while (times.afterWrite.length < samples) {
    await server.write();
    times.afterWrite.push(await time(turn++));
  }
  return times;
}

export function bothAtMost(times: Awaited<ReturnType<typeof sample>>, fraction: number, targetMs: number) {
  const both = Object.values(times).map((some) => atMost(percentile(some, fraction), targetMs, 'ms'));
  return { target: both[0]?.target, value: both.map(({ value }) => value).join('; ') };
}
