import type { Target } from './use-decide';

/** Only this much of an incident goes to the browser. */
export const targetOf = ({ id, step, state, revision, lastAt }: Target): Target => ({
  id,
  step,
  state,
  revision,
  lastAt,
});
