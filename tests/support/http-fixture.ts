import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterEach } from '@jest/globals';
import { Network, type NetworkOptions } from '#net';

export interface Seen {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

const cleanups: (() => unknown)[] = [];

afterEach(async () => {
  for (const cleanup of cleanups.splice(0)) await cleanup();
});

/** A loopback server that records its requests, and lasts for one test. */
export async function serve(handler: (request: Seen, response: ServerResponse) => unknown) {
  const seen: Seen[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    const entry = { method: request.method ?? '', path: request.url ?? '', headers: request.headers, body };
    seen.push(entry);
    handler(entry, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const state = { url: `http://127.0.0.1:${port}`, port, seen, connections: 0, server };
  server.on('connection', () => (state.connections += 1));
  cleanups.push(() => server.close().closeAllConnections());
  return state;
}

/** A network that lasts for one test. Unless a test says otherwise, no name resolves. */
export function openNetwork(options: Partial<NetworkOptions> = {}): Network {
  const network = new Network({
    offline: true,
    allowLocal: true,
    userAgent: 'Test/1.0',
    resolver: resolving({}),
    ...options,
  });
  cleanups.push(() => network.close());
  return network;
}

export function resolving(addresses: Record<string, string[]>, txt: Record<string, string[]> = {}) {
  const asked: string[] = [];
  const from = (records: Record<string, string[]>) => async (name: string) => {
    asked.push(name);
    return records[name] ?? Promise.reject(Object.assign(new Error(name), { code: 'ENOTFOUND' }));
  };
  return { asked, addresses: from(addresses), txt: from(txt) };
}

/** Writes for as long as the client listens. */
export function flood(response: ServerResponse, chunk: string): void {
  const write = () => response.write(chunk, (error) => error ?? setImmediate(write));
  write();
}

export function trickle(response: ServerResponse, chunk: string): void {
  const timer = setInterval(() => response.write(chunk), 10);
  response.on('close', () => clearInterval(timer));
}
