import { Script, createContext } from 'node:vm';
import { once } from 'es-toolkit';

const getRunner = once(() => ({ script: new Script('work()'), context: createContext({}) }));

/** Stops work that never waits, which no timer could do, and throws. */
export function runWithinTime<Result>(limitMs: number, work: () => Result): Result {
  const { script, context } = getRunner();
  context.work = work;
  try {
    return script.runInContext(context, { timeout: limitMs, displayErrors: false }) as Result;
  } finally {
    context.work = undefined;
  }
}

/** Node makes this error in the script's own context, so it is no `Error` of ours. */
export const isOutOfTime = (error: unknown) =>
  Reflect.get(Object(error), 'code') === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
