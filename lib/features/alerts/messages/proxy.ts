import type { Agent } from 'node:http';

/** The agent for the proxy that a source would use for this address, if any. It asks the sources' own library. */
export async function findProxyAgent(url: URL): Promise<Agent | undefined> {
  // Without TLS, nothing would show that the proxy had reached the host whose address was checked.
  if (url.protocol !== 'https:') return;
  const { createHttpHeaders, createPipelineRequest, proxyPolicy } = await import('@azure/core-rest-pipeline');
  const { NO_PROXY, no_proxy } = process.env;
  const customNoProxyList = (NO_PROXY || no_proxy || '').split(',').map((host) => host.trim());
  const { request } = await proxyPolicy(undefined, { customNoProxyList }).sendRequest(
    createPipelineRequest({ url: url.origin }),
    (routed) => Promise.resolve({ request: routed, status: 0, headers: createHttpHeaders() }),
  );
  return request.agent as Agent | undefined;
}
