import { readFileSync, readdirSync } from 'node:fs';
import { COMMAND_LINE, TOKEN_ROLES } from '@/lib/auth/rights';
import { NewToken, createToken } from '@/lib/auth/tokens';
import { validate } from '@/lib/base/validate';
import { MARK, addTheirDecisions, loadTwoTeams } from '../test/two-teams';
import { row, run } from '../test/wire';
import { expect, hoursAgo, test } from './fixtures';
import { breachesOf } from './openapi';

const appFiles = readdirSync('app', { recursive: true }).map((file) => ({
  file: `app/${file}`,
  path:
    `/${file}`
      .replaceAll('\\', '/')
      .replace(/\/\([^/]+\)/g, '')
      .replace(/\/[^/]+$/, '')
      .replace(/\[(\w+)\]/g, '{$1}') || '/',
}));
const named = (pattern) =>
  appFiles
    .filter(({ file }) => pattern.test(file))
    .map((one) => ({ ...one, code: readFileSync(one.file, 'utf8') }));

const routes = named(/route\.ts$/)
  .filter(({ path }) => !path.startsWith('/api/auth/'))
  .flatMap(({ path, code }) =>
    [...code.matchAll(/^export .*?\b(GET|POST|PUT|PATCH|DELETE)\b(.*)/gm)].map(([, method, rest]) => ({
      path,
      method,
      rest,
    })),
  );

const PUBLIC = ['GET /api/health', 'GET /api/ready', 'POST /api/v1/setup'];

const bearer = async ({ db }, role, workspaces) => ({
  Authorization: `Bearer ${(await createToken(db, COMMAND_LINE, validate(NewToken, { name: role, role, workspaces }))).token}`,
});

test('every route and page goes through its wrapper, and there is no server action', () => {
  expect(routes.length).toBeGreaterThan(20);
  expect(routes.filter(({ rest }) => !/^ = (route|listRoute)\(/.test(rest))).toEqual([]);
  const unwrapped = named(/(?<!_server.)page\.tsx$/).filter(
    ({ code }) => !/^export default page\(/m.test(code),
  );
  expect(unwrapped.map(({ path }) => path).sort()).toEqual(['/setup', '/sign-in']);
  expect(named(/\.tsx?$/).filter(({ code }) => code.includes('use server'))).toEqual([]);
});

test('every route refuses strangers, other sites and the roles that lack its right', async ({
  page,
  request,
  install,
}) => {
  const tokens = Object.fromEntries(
    await Promise.all(TOKEN_ROLES.map(async (role) => [role, await bearer(install, role)])),
  );
  const { paths } = await (
    await request.get(`${install.url}/api/openapi.json`, { headers: tokens.viewer })
  ).json();
  await install.signIn(page, 'admin');

  for (const { path, method } of routes) {
    const [name, url] = [`${method} ${path}`, install.url + path.replace(/\{\w+\}/g, '1')];
    const status = async (headers, client = request) =>
      (await client.fetch(url, { method, headers })).status();
    if (method !== 'GET') {
      expect(await status({ Origin: 'https://other.example' }, page.request), name).toBe(403);
      expect(await status({ 'Sec-Fetch-Site': 'same-site' }, page.request), name).toBe(403);
    }
    if (PUBLIC.includes(name)) continue;
    expect(await status({}), name).toBe(401);
    expect(await status({ Authorization: 'Bearer fp_unknown' }), name).toBe(401);
    if (!path.startsWith('/api/v1/')) continue;
    const { description } = paths[path][method.toLowerCase()];
    for (const role of TOKEN_ROLES.filter((one) => !description.includes(one)))
      expect(await status(tokens[role]), `${name} as ${role}`).toBe(403);
  }

  const viewerWrites = routes.filter(
    ({ path, method }) =>
      method !== 'GET' && paths[path]?.[method.toLowerCase()].description?.includes('viewer'),
  );
  expect(
    viewerWrites.map(({ path }) => path).filter((path) => !/^\/api\/v1\/(demo|account)/.test(path)),
  ).toEqual([]);

  for (const { path } of named(/\(main\).*page\.tsx$/)) {
    const response = await request.get(install.url + path.replace(/\{\w+\}/g, '1'), { maxRedirects: 0 });
    expect(response.headers().location, path).toContain('/sign-in?callbackUrl=');
  }
});

/** By the noun before an id in a path, every id that there is, whoever it belongs to. */
async function listAllIds({ client }) {
  const models = {
    ...{ assets: 'asset', data: 'asset', incidents: 'incident', outages: 'outage', pipelines: 'pipeline' },
    ...{ runs: 'judgedRun', runbooks: 'runbook', maintenance: 'maintenanceWindow', sources: 'source' },
    ...{ import: 'import', imports: 'import' },
  };
  const ids = {};
  for (const [noun, model] of Object.entries(models))
    ids[noun] = (await client[model].findMany()).map(({ id }) => id);
  return ids;
}

test('no route or page tells a limited team of another workspace, or changes anything there', async ({
  request,
  install,
  openApi,
}) => {
  test.slow();
  const { db, url } = install;
  await addTheirDecisions(db, await loadTwoTeams(db, hoursAgo(2)));
  await install.failpath(
    'import',
    install.write([run('late', 'Failed', hoursAgo(1))], 'zqxjkvw.json'),
    '--workspace',
    'Zqxjkvw Finance',
  );
  const [limited, unlimited] = [
    await bearer(install, 'operator', ['sales']),
    await bearer(install, 'operator'),
  ];
  const ids = await listAllIds(db);
  const fill = (path) =>
    path.includes('{')
      ? (ids[/(\w+)\/\{/.exec(path)[1]] ?? [1]).map((id) => path.replace(/\{\w+\}/, id))
      : path;

  // Each holds only a part of the mark, since an answer may repeat what was asked.
  const asked = {
    q: 'zq',
    pattern: 'denied',
    step: 'Copy',
    pipeline: '',
    format: 'csv',
    state: 'all',
    all: 'true',
  };
  const gets = routes.flatMap(({ path, method }) => {
    const parameters = openApi.paths[path]?.get?.parameters.filter((one) => one.in === 'query') ?? [];
    const spell = (some) => new URLSearchParams(some.map(({ name }) => [name, asked[name] ?? '1']));
    const needed = parameters.filter(({ required }) => required);
    const queries = [
      needed,
      ...parameters.filter(({ name, required }) => asked[name] && !required).map((one) => [...needed, one]),
    ];
    return method === 'GET'
      ? [fill(path)].flat().flatMap((filled) => queries.map((some) => `${filled}?${spell(some)}`))
      : [];
  });
  const pages = named(/\(main\).*page\.tsx$/).flatMap(({ path }) => fill(path));

  // The unlimited token goes first, so that whatever is cached has the other team in it.
  const told = { limited: [], unlimited: new Set() };
  for (const path of [...gets, ...pages]) {
    const shape = path.replace(/\?.*|(?<=^(\/api\/v1)?\/\w+\/)(?!v1)[\w-]+/g, '');
    if (
      !told.unlimited.has(shape) &&
      MARK.test(await (await request.get(url + path, { headers: unlimited })).text())
    )
      told.unlimited.add(shape);
    const response = await request.get(url + path, { headers: limited });
    const text = await response.text();
    expect.soft(response.status(), `${path}: ${text.slice(0, 200)}`).toBeLessThan(500);
    if (MARK.test(text)) told.limited.push(`${path}: ${/.{0,80}zqxjkvw.{0,40}/is.exec(text)}`);
  }
  expect(told.limited).toEqual([]);
  expect(told.unlimited.size).toBeGreaterThan(50);

  const { client } = db;
  const { id: pipelineId } = await client.pipeline.findFirst({ where: { name: 'zqxjkvw_ledger' } });
  const { id: incidentId } = await client.incident.findFirst({ where: { pipelineId } });
  const { id: assetId } = await client.asset.findFirst({ where: { name: 'zqxjkvw.ledger' } });
  const [step, runId] = ['Zqxjkvw copy', 'ledger-1'];
  const make = async (path, data) =>
    (await (await request.post(`${url}/api/v1/${path}`, { headers: unlimited, data })).json()).id;
  const [deadline, link] = [
    { pipelineId, time: '06:00' },
    { pipelineId, role: 'catches-up' },
  ];
  const finding = {
    pipelineId,
    rule: openApi.paths['/api/v1/lint/acceptances'].post.requestBody.content[
      'application/json'
    ].schema.properties.rule.enum.at(-1),
    step,
    reason: 'Fine',
  };
  const { id: recoveryId } = await db.write((tx) =>
    tx.client.recovery.create({
      data: {
        kind: 'incident',
        subjectId: incidentId,
        state: 'paused',
        note: '',
        atOnce: 1,
        startedBy: 'Admin',
        startedAt: new Date(),
        decidedAt: new Date(),
      },
    }),
  );
  const theirs = {
    ...{ assets: assetId, incidents: incidentId, pipelines: pipelineId, runs: runId, recoveries: recoveryId },
    ...{
      deadlines: await make('deadlines', deadline),
      links: await make('links', link),
      outages: ids.outages[0],
    },
    maintenance: (await client.maintenanceWindow.findFirst({ where: { reason: 'Zqxjkvw work' } })).id,
  };
  const bodies = {
    'assets/{id}/ready-by': { time: '06:00' },
    deadlines: deadline,
    decisions: { incidents: [{ id: incidentId }], state: 'resolved' },
    'decisions/undo': { decisionIds: [(await client.incidentDecision.findFirst()).id] },
    gaps: { gaps: [{ runId, step }] },
    gate: { assets: [assetId], waitSeconds: 0 },
    'incidents/{id}/recovery': { digest: '' },
    'incidents/{id}/run-request': { action: 'run-now' },
    links: link,
    'lint/acceptances': finding,
    notes: { incidentIds: [incidentId], text: 'Mine' },
    'outages/{id}/members': { incidentId, included: false },
    'pipelines/{id}/calls': { step, watched: false },
    'pipelines/{id}/safety': { step, safe: true },
    'recoveries/{id}': { state: 'running' },
    'recoveries/{id}/decisions': { decision: 'skip', digests: [''] },
    'runs/{id}/confirmed-rerun': { rerunId: null },
    'runs/{id}/rerun-request': { advice: 'rerun-from-failed', safety: 'safe' },
  };
  // These take nothing of another team's, or are tried with their rules elsewhere.
  const OWN = /^(account|demo|maintenance$|outages\/\{id\}\/recovery|setup|lint\/history)/;
  const audited = await client.auditEntry.count();
  for (const { path, method } of routes.filter((one) => one.method !== 'GET')) {
    const name = path.replace('/api/v1/', '');
    if (OWN.test(name)) continue;
    const address = url + path.replace(/\{\w+\}/, theirs[name.split('/')[0]] ?? 1);
    const response = await request.fetch(address, { method, headers: limited, data: bodies[name] ?? {} });
    const text = await response.text();
    expect
      .soft(/^(gate|decisions\/undo)$/.test(name) ? [409] : [403, 404], `${method} ${name}: ${text}`)
      .toContain(response.status());
    expect.soft(text.replace(step, ''), name).not.toMatch(MARK);
  }
  expect(await client.auditEntry.count()).toBe(audited);
});

test('a token gets what the command line prints, a page at a time or as CSV', async ({
  request,
  install,
}) => {
  await install.load(
    [run('r1', 'Failed'), run('r2', 'Succeeded', 60)],
    [row('r1', '=SUM(A1)', 1, { error: 'Bad row' }), row('r2', 'Load', 61, { error: 'No file' })],
  );
  const headers = {
    Authorization: `Bearer ${await install.failpath('token', 'create', '--role', 'viewer')}`,
  };
  const get = (path) => request.get(install.url + path, { headers });
  const printed = async (...args) => JSON.parse(await install.failpath(...args, '--json'));

  expect(await (await get('/api/v1/runs/R1')).json()).toEqual((await printed('run', 'r1'))[0]);
  expect(await (await get('/api/v1/incidents')).json()).toMatchObject(await printed('incidents'));
  expect(await (await get('/api/v1/report?from=2026-03-01&to=2026-03-09')).json()).toEqual(
    await printed('report', '--from', '2026-03-01', '--to', '2026-03-09'),
  );

  const [, next] = /<(.+)>; rel="next"/.exec((await get('/api/v1/runs?limit=1')).headers().link);
  expect(await (await get(next)).json()).toMatchObject([{ runId: 'r1' }]);
  expect(await (await get('/api/v1/runs?format=csv')).text()).toContain(",'=SUM(A1),");
  expect(await (await get('/api/v1/runs?verdict=green')).json()).toMatchObject({
    error: { code: 'bad-input', message: expect.stringContaining('verdict') },
  });
});

test('every answer about the demo matches the OpenAPI document', async ({ request, demo, openApi }) => {
  const headers = await bearer(demo, 'admin');
  const get = (path) => request.get(demo.url + path, { headers });
  const [incident] = await (await get('/api/v1/incidents?kind=swallowed')).json();
  const [asset] = await (await get('/api/v1/assets')).json();
  const ids = {
    assets: asset.id,
    runs: incident.runIds[0],
    incidents: incident.id,
    pipelines: incident.pipelineId,
  };
  const examples = { q: 'copy', step: incident.step, pattern: 'denied' };
  const isNeeded = (path, { name, required }) =>
    required || (path.endsWith('/preview') && name === 'pattern');
  const missing = [];

  for (const [path, { get: operation }] of Object.entries(openApi.paths).filter(
    ([, methods]) => methods.get,
  )) {
    const needed = operation.parameters.filter((one) => one.in === 'query' && isNeeded(path, one));
    const query = new URLSearchParams(needed.map(({ name }) => [name, examples[name] ?? '1']));
    const response = await get(`${path.replace(/\{\w+\}/g, ids[path.split('/')[3]] ?? '1')}?${query}`);
    expect.soft([200, 404], `${path}: ${await response.text()}`).toContain(response.status());
    if (!response.ok()) missing.push(path);
    const answer = { method: 'GET', path, status: response.status(), json: await response.text() };
    expect(breachesOf(openApi, answer)).toEqual([]);
  }
  // The demo has no source or import of these ids.
  expect(missing.filter((path) => !/\/(sources|imports|mappings)\//.test(path))).toEqual([]);
});
