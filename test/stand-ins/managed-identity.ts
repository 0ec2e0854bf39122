import { once } from 'node:events';
import { createServer } from 'node:http';
import { storageToken } from './one-lake';

const CLIENT_ID = '22222222-2222-4222-8222-222222222222';
const HEADER = 'a value that only this container knows';

/** The token service that Container Apps gives a container, for one user-assigned identity. `env` points a process at it. */
export async function startManagedIdentity() {
  const identity = { audience: undefined };
  const server = createServer((request, response) => {
    const asked = new URL(request.url, 'http://127.0.0.1').searchParams;
    const isOurs = request.headers['x-identity-header'] === HEADER && asked.get('client_id') === CLIENT_ID;
    const resource = asked.get('resource');
    const token = {
      access_token: storageToken(identity.audience ?? resource),
      expires_on: String(Math.floor(Date.now() / 1000) + 3600),
      resource,
      token_type: 'Bearer',
    };
    response.writeHead(isOurs ? 200 : 400, { 'content-type': 'application/json' });
    response.end(JSON.stringify(isOurs ? token : { statusCode: 400, message: 'No such identity.' }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(identity, {
    env: {
      IDENTITY_ENDPOINT: `http://127.0.0.1:${server.address().port}/msi/token`,
      IDENTITY_HEADER: HEADER,
      AZURE_CLIENT_ID: CLIENT_ID,
    },
    close: () => server.close().closeAllConnections(),
  });
}
