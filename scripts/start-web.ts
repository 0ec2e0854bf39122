// Becomes dist/web/start.js, beside Next's own server.
import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage } from 'node:http';
import { returnMemoryWhenIdle, spareSomeMemory } from '@/cli/memory';

spareSomeMemory();
returnMemoryWhenIdle();

// Without this the server would outlive a launcher that was killed, and keep the port.
process.on('disconnect', () => process.exit());

// Next shows a route no connection, and passes on whatever address a client claims.
subscribe('http.server.request.start', (message) => {
  const { headers, socket } = (message as { request: IncomingMessage }).request;
  headers['x-forwarded-for'] = [headers['x-forwarded-for'] ?? [], socket.remoteAddress].flat().join(', ');
});

await import(new URL('server.js', import.meta.url).href);
