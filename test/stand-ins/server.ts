import { once } from 'node:events';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { serverCertificate } from '../certificate';

/**
 * A TLS server on loopback. `answer` gets `{ method, url, headers, text }` and gives `{ status, headers, body }`,
 * or `{ cut: 'before' | 'midway' }` to drop the connection.
 */
export async function listen(answer) {
  const requests = [];
  const server = createServer(serverCertificate(), async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const request = {
      method,
      headers,
      url: new URL(incoming.url, address),
      text: await text(incoming).catch(() => ''),
    };
    requests.push(request);
    const reply = await answer(request);
    request.status = reply.cut ? 'cut' : (reply.status ?? 200);
    if (reply.cut === 'before') return incoming.socket.destroy();
    const body = typeof reply.body === 'string' ? reply.body : (JSON.stringify(reply.body) ?? '');
    outgoing.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    if (reply.cut) outgoing.write(body.slice(0, body.length / 2), () => incoming.socket.destroy());
    else outgoing.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `https://127.0.0.1:${server.address().port}`;
  return {
    address,
    requests,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
