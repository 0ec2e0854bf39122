/** Cuts a list into pages. Now and then a page is empty and is not the last, as the services' can be. */
export function pageOf(records, position, { pageSize, emptyPages }) {
  const { offset = 0, paused = false } = position ?? {};
  if (emptyPages && !paused && offset % (2 * pageSize) === 0)
    return { value: [], next: { offset, paused: true } };
  const end = offset + pageSize;
  return { value: records.slice(offset, end), next: end < records.length ? { offset: end } : undefined };
}

/** A query's token is JSON text which holds `"token":null`, and must come back whole. */
export function queryPage(records, token, behaviour) {
  const { value, next } = pageOf(records, token && JSON.parse(token).range, behaviour);
  return { value, continuationToken: next ? JSON.stringify({ token: null, range: next }) : null };
}

export const within = (time, { lastUpdatedAfter, lastUpdatedBefore }) =>
  time >= new Date(lastUpdatedAfter) && time <= new Date(lastUpdatedBefore);

export const activitiesIn = (run, query) =>
  run.activities.filter((row) => within(new Date(row.activityRunEnd ?? row.activityRunStart), query));
