import { isEqual, maxBy, uniqBy } from 'es-toolkit';
import { groupInto } from '@/lib/base/collections';
import type { Schedule } from '@/lib/rules/facts/schedule';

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

/** Finds the lists that hold one of a pipeline's schedules, or would if it had one. */
export function createSightingFinder(all: Sighting[]) {
  const byScope = groupInto(all, ({ scope }) => scope);
  const byReference = groupInto(
    all.flatMap(({ scope, schedules }) =>
      schedules.map(({ mentionKey, trigger }) => ({ mentionKey, trigger, scope })),
    ),
    ({ mentionKey }) => mentionKey,
  );
  return (mentionKeys: string[], workspace: string): Sighting[] => {
    const listed = mentionKeys.flatMap((key) => byReference.get(key) ?? []);
    const scopes = new Set([...mentionKeys, workspace.toLowerCase(), ...listed.map(({ scope }) => scope)]);
    const triggers = new Set(['', ...listed.map(({ trigger }) => trigger)]);
    return [...scopes]
      .flatMap((scope) => byScope.get(scope) ?? [])
      .filter(({ trigger }) => triggers.has(trigger))
      .sort((a, b) => (a.hash < b.hash ? -1 : 1));
  };
}

/** A pipeline's schedules as last seen. Of the lists that could hold a schedule, the newest decides. */
export function listSchedulesInForce(sightings: Sighting[], mentionKeys: string[]): ScheduleInForce[] {
  const own = (sighting: Sighting) => listedFor(sighting, mentionKeys);
  return uniqBy(sightings.flatMap(own), ({ trigger }) => trigger).flatMap(({ trigger }) => {
    const lists = sightings.filter((one) => !one.trigger || one.trigger === trigger);
    const listedIn = (sighting: Sighting) =>
      own(sighting).flatMap((one) => (one.trigger === trigger ? [one.schedule] : []));
    // Of two readings of one file, the one that knows of its variable says more.
    const newest = maxBy(
      lists,
      (one) => one.lastSeenAt.getTime() + (listedIn(one).some(({ byVariable }) => byVariable) ? 0.5 : 0),
    );
    return (newest ? listedIn(newest) : []).map((schedule) => {
      const holds = (sighting: Sighting) =>
        listedIn(sighting).some((other) => other === schedule || isEqual(other, schedule));
      const others = lists.filter((one) => !holds(one));
      const firstSeen = Math.min(...lists.filter(holds).map(({ firstSeenAt }) => firstSeenAt.getTime()));
      return {
        trigger,
        ...schedule,
        since: Math.max(firstSeen, ...others.map(({ lastSeenAt }) => lastSeenAt.getTime())),
        changed: others.length > 0,
        wasEnabled: others
          .flatMap(listedIn)
          .some((other) => other.enabled && isEqual(other.rule, schedule.rule)),
      };
    });
  });
}
