import { setImmediate } from 'node:timers/promises';

/** A clock in which waiting takes no time. */
export function fastClock(start) {
  let time = start.getTime();
  return {
    now: () => new Date(time),
    async sleep(ms) {
      const until = time + ms;
      await setImmediate();
      time = Math.max(time, until);
    },
    advance: (ms) => void (time += ms),
  };
}
