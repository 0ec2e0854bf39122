import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';

/** A way to a test's PostgreSQL database that can be cut and mended, as a restart of the server does. */
export async function relayTo({ dataDir, databaseUrl }) {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port || 5432) };
  const sockets = new Set();
  let up = true;
  const server = createServer({ noDelay: true }, (socket) => {
    if (!up) return socket.resetAndDestroy();
    sockets.add(socket);
    pipeline(socket, connect({ ...target, noDelay: true }), socket, () => sockets.delete(socket));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.host = `127.0.0.1:${server.address().port}`;

  function cut() {
    up = false;
    sockets.forEach((socket) => socket.destroy());
  }
  onTestFinished(() => void (cut(), server.close()));
  return { dataDir, databaseUrl: url.href, cut, mend: () => void (up = true) };
}
