import type { Server } from './server';

/** Times a request as the first to come after each of many writes. */
export async function sampleAfterWrites(
  server: Server,
  warmUp: number,
  samples: number,
  time: (turn: number) => Promise<number>,
): Promise<number[]> {
  const times: number[] = [];
  for (let turn = 0; turn < warmUp + samples; turn++) {
    await server.write();
    times.push(await time(turn));
  }
  return times.slice(warmUp);
}
