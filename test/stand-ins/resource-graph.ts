import { factoryError } from './factory';

const [QUOTA, WINDOW_MS] = [15, 5000];

/** Answers as Azure Resource Graph does, or not at all to a request that is for another provider. */
export function resourceGraphAnswers(world) {
  let window = { endsAt: 0, used: 0 };
  return ({ method, url, text, at }) => {
    if (method !== 'POST' || url.pathname !== '/providers/Microsoft.ResourceGraph/resources') return;
    if (url.searchParams.get('api-version') !== '2022-10-01')
      return factoryError(400, 'InvalidApiVersionParameter');
    if (at >= window.endsAt) window = { endsAt: at + WINDOW_MS, used: 0 };
    const headers = {
      'x-ms-user-quota-remaining': String(Math.max(QUOTA - ++window.used, 0)),
      'x-ms-user-quota-resets-after': `00:00:0${Math.ceil((window.endsAt - at) / 1000)}`,
    };
    if (window.used > QUOTA) return { ...factoryError(429, 'RateLimiting'), headers };
    if (world.denied.has('azure'))
      return factoryError(403, 'AccessDenied', 'Access is denied to the requested resource.');

    const { query, options = {} } = JSON.parse(text);
    const ids = world.estate
      .flatMap(({ resourceId }) => resourceId || [])
      .filter((id) => query.includes(`'${id.split('/').slice(6, 8).join('/').toLowerCase()}'`))
      .sort();
    const offset = options.$skipToken ? JSON.parse(atob(options.$skipToken)).offset : 0;
    const end = offset + world.pageSize;
    const data = ids.slice(offset, end).map((id) => ({ id }));
    const $skipToken = end < ids.length ? btoa(JSON.stringify({ offset: end })) : undefined;
    return {
      headers,
      body: {
        totalRecords: ids.length,
        count: data.length,
        data,
        facets: [],
        resultTruncated: 'false',
        $skipToken,
      },
    };
  };
}
