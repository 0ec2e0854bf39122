import { getErrorMessage } from '@/lib/base/errors';
import { getPath, getText, numberAt } from '@/lib/base/json';
import { formatCount } from '@/lib/base/words';
import { createServiceClient } from '@/lib/intake/connectors/azure/client';
import { byTokenInUrl, fetchPages } from '@/lib/intake/connectors/azure/pages';
import { isRefusal, wasAnsweredWith } from '@/lib/intake/connectors/azure/service-error';
import { TENANT_SETTING, getQuotaName, getTokenScope } from '@/lib/intake/connectors/fabric/api';
import { FabricSettings } from '@/lib/intake/connectors/fabric/settings';
import type { Connection } from '@/lib/intake/connectors/source-kind';
import type { SharedCredential } from '@/lib/intake/sources/credential-form';

type Lister = Omit<Connection<SharedCredential>, 'db'>;

/** Gives records as they come, and throws if there are more than it could get. */
export type ListRecords = (connection: Lister) => AsyncGenerator<unknown>;

const RESOURCE_GRAPH = '/providers/Microsoft.ResourceGraph/resources?api-version=2022-10-01';

// Resource Graph pages only a query that gives `id`, and keeps an order only if asked.
const QUERY =
  "resources | where type in~ ('microsoft.datafactory/factories', 'microsoft.synapse/workspaces') | project id | order by id asc";

// It allows 15 queries in five seconds.
const QUERIES_PER_MINUTE = 180;

function explainRefusal(error: unknown, isFirstPage: boolean): never {
  if (!isFirstPage || !wasAnsweredWith(error, 400, 403)) throw error;
  throw new Error(
    `Azure refused, as it does when an identity has no role on anything there. Give this one the Reader role on the factories and Synapse workspaces, or on their resource groups or subscriptions. ${error.message}`,
  );
}

/** The factories and Synapse workspaces that an identity may read, in all its subscriptions. */
export const listAzureResources: ListRecords = async function* (connection) {
  const address = connection.settings.managementAddress;
  const client = createServiceClient(connection, {
    address,
    scope: `${address}/.default`,
    quota: address + RESOURCE_GRAPH,
    requestsPerMinute: QUERIES_PER_MINUTE,
  });
  const [ids, tokens] = [new Set<string>(), new Set<string>()];
  let isPastSubscriptionLimit = false;
  for (let token = ''; !tokens.has(token);) {
    tokens.add(token);
    const options = { resultFormat: 'objectArray', $skipToken: token || undefined };
    const { body, headers } = await client
      .send({ method: 'POST', url: RESOURCE_GRAPH, body: { query: QUERY, options } })
      .catch((error: unknown) => explainRefusal(error, !token));
    const records = getPath(body, 'data');
    if (!Array.isArray(records))
      throw new Error('The answer was not a list. Check the address and any proxy.');
    for (const record of records) ids.add(getText(record, 'id'));
    yield* records;
    isPastSubscriptionLimit ||= /true/i.test(headers.get('x-ms-tenant-subscription-limit-hit') ?? '');
    token = getText(body, '$skipToken');
    if (token) continue;

    const total = numberAt(body, 'totalRecords') ?? 0;
    if (isPastSubscriptionLimit)
      throw new Error('This identity has more subscriptions than Azure searches at once.');
    if (ids.size < total)
      throw new Error(`Azure counted ${formatCount(total)}, but gave only ${formatCount(ids.size)}.`);
    if (/true/i.test(String(getPath(body, 'resultTruncated')))) throw new Error('Azure cut the list short.');
    return;
  }
  throw new Error('The service gave the same page token twice.');
};

/** The Fabric workspaces in which an identity has a role. */
export const listFabricWorkspaces: ListRecords = async function* (connection) {
  const settings = FabricSettings.parse({
    ...connection.settings,
    address: connection.settings.fabricAddress,
  });
  const client = createServiceClient(connection, {
    ...settings,
    scope: getTokenScope(settings),
    quota: getQuotaName(settings),
  });
  try {
    for await (const { records } of fetchPages(client, { url: '/v1/workspaces' }, byTokenInUrl))
      yield* records;
  } catch (error) {
    throw isRefusal(error) ? new Error(`${TENANT_SETTING} ${getErrorMessage(error)}`) : error;
  }
};
