import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import { flood, openNetwork, resolving, serve, trickle } from '../../../../tests/support/http-fixture.js';

const ok = (_, response) => response.end('ok');
const get = (url, options = {}, network = {}) => openNetwork(network).guarded.request({ url, ...options });

describe("requests to strangers' URLs", () => {
  it('reach localhost offline, without DNS and without credentials', async () => {
    const [server, resolver] = [await serve(ok), resolving({})];
    const result = await get(`http://me:secret@localhost:${server.port}/`, {}, { resolver });
    expect(String(result.body)).toBe('ok');
    expect(resolver.asked).toEqual([]);
    expect(server.seen[0].headers.authorization).toBeUndefined();
    expect(server.seen[0].headers['user-agent']).toBe('Test/1.0');
  });

  it('never connect to a name that resolves to loopback', async () => {
    const server = await serve(ok);
    const network = { offline: false, allowLocal: false, resolver: resolving({ 'a.test': ['127.0.0.1'] }) };
    const result = await get(`https://a.test:${server.port}/`, {}, network);
    expect(result).toMatchObject({ kind: 'refused', reason: 'localhost' });
    expect(server.connections).toBe(0);
  });

  it('connect to the address that was vetted, with no second look-up', async () => {
    const [server, resolver] = [await serve(ok), resolving({ 'a.test': ['127.0.0.1'] })];
    const result = await get(`https://a.test:${server.port}/`, {}, { offline: false, resolver });
    expect(result.kind).toBe('connect');
    expect([server.connections, resolver.asked]).toEqual([1, ['a.test']]);
  });

  it('look up nothing while offline', async () => {
    const resolver = resolving({});
    const { guarded } = openNetwork({ resolver });
    expect((await guarded.request({ url: 'https://a.test/' })).kind).toBe('offline');
    expect((await guarded.txt('a.test')).kind).toBe('offline');
    expect(resolver.asked).toEqual([]);
  });

  it('vet each redirect, and follow five at most', async () => {
    const server = await serve(({ path }, response) =>
      response.writeHead(307, { location: path === '/loop' ? '/loop' : 'http://a.test/' }).end(),
    );
    expect(await get(`${server.url}/loop`)).toMatchObject({ kind: 'redirect' });
    expect(server.seen).toHaveLength(6);
    expect(await get(server.url)).toMatchObject({ kind: 'redirect', target: 'http://a.test/' });
    expect(await get(server.url, { followRedirects: false })).toMatchObject({ ok: true, status: 307 });
  });

  it.each([
    ['gzip', gzipSync],
    ['br', brotliCompressSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
  ])('decode %s up to the cap, and no further', async (encoding, compress) => {
    const server = await serve((_, response) =>
      response.writeHead(200, { 'content-encoding': encoding }).end(compress(Buffer.alloc(100_000))),
    );
    expect((await get(server.url, { maxBytes: 100_000 })).body).toHaveLength(100_000);
    expect((await get(server.url, { maxBytes: 99_999 })).kind).toBe('too-large');
  });

  it.each([
    ['too-large', (response) => flood(response, 'x'.repeat(9999)), {}],
    ['timeout', (response) => trickle(response, 'x'), { timeoutMs: 100 }],
    ['unreadable', (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end('no'), {}],
    ['unreadable', (response) => response.socket.end('SSH-2.0\r\n'), {}],
    ['connect', (response) => response.destroy(), {}],
  ])('end a broken reply as %s', async (kind, act, options) => {
    const server = await serve((_, response) => act(response));
    expect((await get(server.url, options)).kind).toBe(kind);
  });

  it('time out on a look-up that never ends', async () => {
    const resolver = { addresses: () => new Promise(() => undefined) };
    const result = await get('https://a.test/', { timeoutMs: 20 }, { offline: false, resolver });
    expect(result.kind).toBe('timeout');
  });

  it('take turns at a host, with a full deadline each, while other hosts go ahead', async () => {
    const slow = await serve(({ path }, response) => path === '/hang' || response.end());
    const fast = await serve(ok);
    const { guarded } = openNetwork({ hostsAtOnce: 2 });
    const hanging = guarded.request({ url: `${slow.url}/hang`, timeoutMs: 900 });
    const queued = [1, 2, 3].map(() => guarded.request({ url: slow.url, timeoutMs: 600 }));
    expect((await guarded.request({ url: fast.url })).ok).toBe(true);
    expect(slow.seen.filter(({ path }) => path === '/')).toEqual([]);
    expect((await hanging).kind).toBe('timeout');
    expect((await Promise.all(queued)).map(({ status }) => status)).toEqual([200, 200, 200]);
  });

  it('go to one host at a time when told to', async () => {
    const [first, second] = [await serve(() => undefined), await serve(ok)];
    const { guarded } = openNetwork({ hostsAtOnce: 1 });
    const requests = [first, second].map(({ url }) => guarded.request({ url, timeoutMs: 400 }));
    expect((await Promise.race(requests)).kind).toBe('timeout');
    expect((await requests[1]).ok).toBe(true);
  });

  it('end, queued ones too, when the network closes', async () => {
    const network = openNetwork();
    const server = await serve(() => network.close());
    const results = await Promise.all([1, 2].map(() => network.guarded.request({ url: server.url })));
    expect(results.map(({ kind }) => kind)).toEqual(['offline', 'offline']);
  });

  it('read TXT records of public names only', async () => {
    const { guarded } = openNetwork({ offline: false, resolver: resolving({}, { 'a.test': ['v=1'] }) });
    expect(await guarded.txt('a.test')).toEqual({ ok: true, records: ['v=1'] });
    expect(await guarded.txt('b.test')).toEqual({ ok: true, records: [] });
    expect((await guarded.txt('db.internal')).kind).toBe('refused');
  });
});
