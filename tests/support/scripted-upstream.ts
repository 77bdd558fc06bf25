import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterEach } from '@jest/globals';
import { Network } from '#net';
import { EvidenceTable } from './evidence-table.js';
import { tempFolder } from './temp.js';

const SETTINGS = ['REGISTRY', 'GITHUB', 'GITLAB', 'NPM', 'PYPI', 'SCORECARD', 'DEPSDEV', 'OSV'];
const logger = { info() {}, warn() {}, error() {} };

const closers = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

const REPLY = Symbol('reply');

/** Text and bytes are sent as they are, anything else as JSON. */
export function reply(status, body = '', headers = {}) {
  if (typeof body === 'string' || Buffer.isBuffer(body)) return { [REPLY]: true, status, body, headers };
  return reply(status, JSON.stringify(body), { 'content-type': 'application/json', ...headers });
}

/** The ways in which an upstream fails us, for `it.each`. */
export const OUTAGES = [
  ['a server error', reply(503, '', { 'retry-after': '30' })],
  ['a rate limit', reply(429, '', { 'retry-after': '30' })],
  ['a refused token', reply(401)],
  ['an empty body', reply(200)],
  ['a page that is not JSON', reply(200, '<html>Welcome</html>')],
  ['JSON of another shape', reply(200, { hello: 'world' })],
];

/**
 * One loopback server that plays every upstream, byte for byte as a test scripts it. `routes` maps a request's
 * path and query to a `reply`, a JSON body, or a function of the request that gives one. The rest is 404.
 */
export async function scriptedUpstream(routes, env = {}) {
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    const body = await text(incoming);
    const request = {
      url: incoming.url,
      headers: incoming.headers,
      json: body ? JSON.parse(body) : undefined,
    };
    requests.push(request);
    const route = routes[request.url] ?? routes['*'] ?? reply(404);
    const scripted = typeof route === 'function' ? route(request) : route;
    const answer = scripted[REPLY] ? scripted : reply(200, scripted);
    outgoing.writeHead(answer.status, answer.headers).end(answer.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const network = new Network({ offline: true, allowLocal: false, userAgent: 'test' });
  closers.push(async () => {
    await network.close();
    server.close().closeAllConnections();
  });
  const urls = Object.fromEntries(SETTINGS.map((name) => [`SELLO_${name}_URL`, url]));
  const host = {
    network,
    env: { ...urls, ...env },
    dataDir: tempFolder(),
    offline: true,
    allowLocal: false,
    logger,
  };
  return { host, url, requests };
}

/** Runs the sources in the order given, and holds what they find to its kind's schema. */
export async function gather(sources, listing, evidence = new EvidenceTable(), origin = 'check') {
  const context = { listing, origin, evidence, freshSince: Date.now(), patient: false, mayProbe: true };
  for (const source of sources) {
    for (const observation of await source.gather(context)) {
      const kind = source.provides.find(({ id }) => id === observation.kind);
      if (observation.answer.status === 'found') kind.schema.parse(observation.answer.data);
      evidence.add(observation);
    }
  }
  return evidence;
}
