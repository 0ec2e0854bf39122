import { systemClock } from '@/lib/base/clock';
import { RESOURCE_GROUP, SUBSCRIPTION_ID } from '@/lib/features/demo/ids';
import { createRandom } from '@/lib/features/demo/script/random';
import { startEntra } from './entra';
import { fabricAnswers, fabricError } from './fabric';
import { factoryAnswers, factoryError } from './factory';
import { graphAnswers } from './graph';
import { resourceGraphAnswers } from './resource-graph';
import { listen } from './server';

/**
 * Entra, Fabric, Data Factory, Synapse and Graph on loopback, serving an estate. What this gives can be changed at any time:
 * `denied` holds rights that the identity lacks, and `intercept(request, answer)` can replace any reply.
 */
export async function startServices(estate, clock = systemClock) {
  const entra = await startEntra();
  const elsewhere = await listen(() => ({ body: { value: [] } }));
  const servers = {};
  const world = {
    estate,
    clock,
    entra,
    elsewhere: elsewhere.address,
    sentElsewhere: elsewhere.requests,
    pageSize: 100,
    emptyPages: false,
    slowDefinitions: false,
    jobType: 'Pipeline',
    activityShape: 'token-in-body',
    /** Fabric's capacity. */
    paused: false,
    /** Fabric's workspaces answer only at their own hosts. */
    privateLinks: false,
    denied: new Set(),
    billed: 0,
    /** What Graph has accepted. */
    mails: [],
    intercept: (_, answer) => answer(),

    /** Every request so far whose path matches. Each has the time that it came `at`. */
    requests: (pattern = /./) =>
      Object.values(servers).flatMap(({ requests }) =>
        requests.filter(({ url }) => pattern.test(url.pathname)),
      ),
    forgetRequests: () => Object.values(servers).forEach(({ requests }) => requests.splice(0)),

    /** A source that reads a service, ready for `addSource` or the config file. */
    source(kind, settings = {}, name = estate.find(({ service }) => service === kind)?.name) {
      const resource = { subscriptionId: SUBSCRIPTION_ID, resourceGroup: RESOURCE_GROUP };
      const own = {
        fabric: {},
        adf: { ...resource, factory: name },
        synapse: { ...resource, workspace: name, audience: servers.synapse.address },
      }[kind];
      return {
        name: kind === 'fabric' ? 'Fabric' : name,
        kind,
        settings: { ...entra.settings, ...own, address: servers[kind].address, ...settings },
      };
    },
    /** A shared credential for these services, ready for `addCredential`. */
    credential: (settings = {}) => ({
      name: 'Company',
      settings: {
        ...entra.settings,
        managementAddress: servers.adf.address,
        fabricAddress: servers.fabric.address,
        graphAddress: servers.graph.address,
        ...settings,
      },
    }),
    close: () => Promise.all([entra, elsewhere, ...Object.values(servers)].map((server) => server.close())),
  };

  const [answerAsFactory, answerAsResourceGraph] = [
    factoryAnswers(world, 'adf'),
    resourceGraphAnswers(world),
  ];
  const answers = {
    fabric: fabricAnswers(world),
    adf: (request) => answerAsResourceGraph(request) ?? answerAsFactory(request),
    graph: graphAnswers(world),
    synapse: factoryAnswers(world, 'synapse'),
  };
  for (const [service, answer] of Object.entries(answers)) {
    const error = service === 'fabric' ? fabricError : factoryError;
    servers[service] = await listen((request) => {
      Object.assign(request, { service, error, at: world.clock.now().getTime() });
      const workspace = service === 'synapse' ? /^[a-z][\w-]*\./ : /^\w+\.z\w\w\.w\./;
      const scope = `https://${request.headers.host.replace(workspace, '')}/.default`;
      return world.intercept(request, () =>
        entra.scopeOf(request) === scope ? answer(request) : error(401, 'TokenExpired'),
      );
    });
  }
  return world;
}

/** An `intercept` that spoils a share of the requests, in each of the ways that a service can. */
export function randomFaults(world, seed, share) {
  const random = createRandom(seed, 'faults');
  const faults = [
    ({ error }) => ({ ...error(429, 'RequestBlocked'), headers: { 'retry-after': '7' } }),
    ({ error }) => error(429, 'TooManyPipelineRunQueryRequests'),
    ({ error }) => error(500, 'InternalServerError'),
    () => ({ status: 502, body: '<html>Bad gateway</html>' }),
    () => ({ body: '<html>Sign in to the proxy</html>' }),
    () => ({ cut: 'before' }),
    (_, answer) => ({ ...answer(), cut: 'midway' }),
    (_, answer) => (world.entra.expireTokens(), answer()),
  ];
  return (request, answer) =>
    random.next() < share ? faults[Math.floor(random.next() * faults.length)](request, answer) : answer();
}
