import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';

/** A proxy that tunnels to the given hosts on loopback and refuses others, and notes which it was asked for. */
export async function startProxy(hosts) {
  const asked = new Set();
  const server = createServer().on('connect', ({ url }, socket) => {
    asked.add(url);
    if (!hosts.includes(url)) return socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(Number(url.split(':')[1]), '127.0.0.1'), socket, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { asked, address: `http://127.0.0.1:${server.address().port}` };
}
