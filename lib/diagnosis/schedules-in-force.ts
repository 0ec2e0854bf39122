import { isEqual, maxBy, uniqBy } from 'es-toolkit';
import type { Schedule } from '@/lib/formats/schedule';

export interface Sighting {
  scope: string;
  trigger: string;
  hash: string;
  schedules: { mentionKey: string; trigger: string; schedule: Schedule }[];
  firstSeenAt: Date;
  lastSeenAt: Date;
}

export interface ScheduleInForce extends Schedule {
  trigger: string;
  /** From when it is known to have been as it is. */
  since: number;
  /** It was seen to be otherwise, or absent, before that. */
  changed: boolean;
  /** It was switched on in an earlier sighting. */
  wasEnabled: boolean;
}

const listedFor = ({ schedules }: Sighting, mentionKeys: string[]) =>
  schedules.filter(({ mentionKey }) => mentionKeys.includes(mentionKey));

/** The lists that hold one of a pipeline's schedules, or would if it had one. */
export function sightingsOf(all: Sighting[], mentionKeys: string[], workspace: string): Sighting[] {
  const holding = all.filter((one) => listedFor(one, mentionKeys).length);
  const scopes = new Set([...mentionKeys, workspace.toLowerCase(), ...holding.map(({ scope }) => scope)]);
  const triggers = new Set([
    '',
    ...holding.flatMap((one) => listedFor(one, mentionKeys)).map(({ trigger }) => trigger),
  ]);
  return all
    .filter(({ scope, trigger }) => scopes.has(scope) && triggers.has(trigger))
    .sort((a, b) => (a.hash < b.hash ? -1 : 1));
}

/** A pipeline's schedules as last seen. Of the lists that could hold a schedule, the newest decides. */
export function schedulesInForce(sightings: Sighting[], mentionKeys: string[]): ScheduleInForce[] {
  const own = (sighting: Sighting) => listedFor(sighting, mentionKeys);
  return uniqBy(sightings.flatMap(own), ({ trigger }) => trigger).flatMap(({ trigger }) => {
    const lists = sightings.filter((one) => !one.trigger || one.trigger === trigger);
    const listedIn = (sighting: Sighting) =>
      own(sighting).flatMap((one) => (one.trigger === trigger ? [one.schedule] : []));
    const newest = maxBy(lists, ({ lastSeenAt }) => lastSeenAt.getTime());
    return (newest ? listedIn(newest) : []).map((schedule) => {
      const holds = (sighting: Sighting) => listedIn(sighting).some((other) => isEqual(other, schedule));
      const others = lists.filter((one) => !holds(one));
      const firstSeen = Math.min(...lists.filter(holds).map(({ firstSeenAt }) => firstSeenAt.getTime()));
      return {
        ...schedule,
        trigger,
        since: Math.max(firstSeen, ...others.map(({ lastSeenAt }) => lastSeenAt.getTime())),
        changed: others.length > 0,
        wasEnabled: others
          .flatMap(listedIn)
          .some((other) => other.enabled && isEqual(other.rule, schedule.rule)),
      };
    });
  });
}
