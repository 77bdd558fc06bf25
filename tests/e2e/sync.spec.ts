import { describe, expect, it } from '@jest/globals';
import { DAY, HOUR, later, MINUTE, UnavailableError } from '#kernel';
import { serve } from '../support/http-fixture.js';
import { intakeWorld } from '../support/intake.js';
import { until } from '../support/until.js';

const NOTES = 'io.github.acme/notes';
const OFFICIAL = 'io.modelcontextprotocol.registry/official';
const server = (name, version = '1.0.0') => ({ name, description: 'A server', version });
const row = (name, meta = {}) => ({
  server: server(name),
  _meta: { [OFFICIAL]: { isLatest: true }, ...meta },
});
const queries = ({ sandbox }) =>
  sandbox.registry.requests.map(({ path }) => Object.fromEntries(new URL(path, 'http://x').searchParams));
const versionOf = (world) => world.entry(NOTES).registration.listing.version;

async function worldWith(count) {
  const world = await intakeWorld();
  const longAgo = later(world.clock.now(), -DAY);
  for (let index = 0; index < count; index++)
    world.sandbox.registry.put(server(`com.example/s${1000 + index}`), longAgo);
  world.sandbox.registry.put(server(NOTES));
  return world;
}

/** Changes the registry an hour later, and syncs. */
async function syncAfter(world, change) {
  world.clock.advance(HOUR);
  change(world.sandbox.registry);
  world.sandbox.registry.forgetRequests();
  return world.sync();
}

describe('sync', () => {
  it('reads every page once, and afterwards only what has changed', async () => {
    const world = await worldWith(120);
    const start = world.clock.now();
    expect(await world.sync()).toEqual({ added: 121, updated: 0, unchanged: 0, deleted: 0, rejected: [] });
    expect(queries(world)).toHaveLength(2);
    expect(world.entry(NOTES)).toMatchObject({ mark: 'pending', registration: { origin: 'registry' } });

    const result = await syncAfter(world, (registry) => registry.put(server(NOTES, '2.0.0')));
    expect(result).toMatchObject({ added: 0, updated: 1, unchanged: 0 });
    expect(queries(world)).toEqual([{ limit: '100', updated_since: later(start, -10 * MINUTE) }]);
    expect(versionOf(world)).toBe('2.0.0');
  });

  it('catches a row that was committed late, and one that is dated in the future hides none', async () => {
    const world = await worldWith(0);
    const start = world.clock.now();
    world.sandbox.registry.put(server('com.example/future'), later(start, 300 * DAY));
    await world.sync();
    const result = await syncAfter(world, (registry) =>
      registry.put(server('com.example/late'), later(start, -MINUTE)),
    );
    expect(result.added).toBe(1);
  });

  it('records a deprecation, a deletion and a return', async () => {
    const world = await worldWith(0);
    await world.sync();
    await syncAfter(world, (registry) => registry.setStatus(NOTES, 'deprecated', { message: 'Use notes2' }));
    expect(world.entry(NOTES).registration.publication).toMatchObject({
      status: 'deprecated',
      statusMessage: 'Use notes2',
    });
    expect(await syncAfter(world, (registry) => registry.setStatus(NOTES, 'deleted'))).toMatchObject({
      deleted: 1,
    });
    expect(world.entry(NOTES).mark).toBe('removed');
    expect((await world.sweep({ all: true })).runs).toBe(0);
    await syncAfter(world, (registry) => registry.setStatus(NOTES, 'active'));
    expect(world.entry(NOTES).mark).toBe('pending');
  });

  it('never lists what was deleted before it was seen', async () => {
    const world = await worldWith(0);
    world.sandbox.registry.setStatus(NOTES, 'deleted');
    await world.sync();
    expect(world.entry(NOTES)).toBeNull();
  });

  it('follows the latest version when rows gain or lose that place without being sent again', async () => {
    const world = await worldWith(0);
    for (const version of ['2.0.0', '3.0.0'])
      await syncAfter(world, (registry) => registry.put(server(NOTES, version)));
    await syncAfter(world, (registry) => registry.setStatus(NOTES, 'deleted', { version: '1.0.0' }));
    expect([versionOf(world), world.entry(NOTES).mark]).toEqual(['3.0.0', 'pending']);
    await syncAfter(world, (registry) => registry.setStatus(NOTES, 'deleted', { version: '3.0.0' }));
    expect([versionOf(world), world.entry(NOTES).mark]).toEqual(['2.0.0', 'pending']);
  });

  it('asks again for a name that the registry could not give, and takes the rest meanwhile', async () => {
    const world = await worldWith(0);
    await syncAfter(world, (registry) => registry.put(server(NOTES, '2.0.0')));
    const recover = world.sandbox.registry.fail('nonsense', { path: '/versions/' });
    const deletion = syncAfter(world, (registry) => {
      registry.setStatus(NOTES, 'deleted', { version: '2.0.0' });
      registry.put(server('io.github.zed/new'), later(world.clock.now(), HOUR));
      world.clock.advance(HOUR);
    });
    await expect(deletion).rejects.toThrow(`could not give the latest version of ${NOTES}`);
    expect(world.entry('io.github.zed/new')).not.toBeNull();
    recover();
    await world.sync();
    expect(versionOf(world)).toBe('1.0.0');
  });

  it('makes a full pass weekly, which finds silent edits and purged names', async () => {
    const world = await worldWith(2);
    await world.sync();
    const { registry } = world.sandbox;
    registry.rowsOf('com.example/s1000')[0].server.description = 'Edited silently';
    registry.rowsOf('com.example/s1001').length = 0;
    world.clock.advance(7 * DAY - 1);
    expect(await world.sync()).toMatchObject({ updated: 0, deleted: 0 });
    world.clock.advance(1);
    expect(await world.sync()).toMatchObject({ updated: 1, deleted: 1 });
    expect(world.entry('com.example/s1001').mark).toBe('removed');
  });

  it('goes on from its cursor after an outage and a restart', async () => {
    const world = await worldWith(120);
    const { registry } = world.sandbox;
    const recover = registry.fail('nonsense', { path: 'cursor=' });
    await expect(world.sync()).rejects.toThrow(UnavailableError);
    recover();
    await world.restart();
    const result = await syncAfter(world, () => registry.put(server('com.example/behind-the-cursor')));
    expect(queries(world)[0].cursor).toBe('com.example/s1099:1.0.0');
    expect(queries(world).at(-1)).toHaveProperty('updated_since');
    expect(result.added).toBe(22);
  });

  it('starts again if the registry no longer takes the saved cursor', async () => {
    const world = await worldWith(100);
    world.sandbox.registry.fail('nonsense', { path: 'cursor=com.example%2Fs1099' });
    await expect(world.sync()).rejects.toThrow(UnavailableError);
    world.sandbox.registry.rowsOf('com.example/s1099').length = 0;
    expect((await world.sync()).added).toBe(1);
  });

  it('stops at a cursor that comes round again, and starts from nothing at another registry', async () => {
    const world = await worldWith(0);
    await world.sync();
    const other = await serve(({ path }, response) => {
      const nextCursor = path.includes('cursor=a') ? 'b' : 'a';
      response.end(JSON.stringify({ servers: [row(`com.example/${nextCursor}`)], metadata: { nextCursor } }));
    });
    await world.restart({ SELLO_REGISTRY_URL: other.url });
    expect((await world.sync()).added).toBe(2);
    expect(other.seen).toHaveLength(3);
    expect(other.seen[0].path).not.toContain('updated_since');
  });

  it('names bad rows and takes the rest', async () => {
    const world = await intakeWorld();
    world.sandbox.registry.serve('/v0.1/servers', { servers: [null, row('no slash'), row(NOTES)] });
    expect(await world.sync()).toMatchObject({
      added: 1,
      rejected: [{ server: null }, { server: 'no slash', reason: expect.stringContaining('one slash') }],
    });
  });

  it.each([
    ['packages', { packages: Array(51).fill({ registryType: 'npm', identifier: 'notes' }) }],
    ['bytes', { padding: 'x'.repeat(128_000) }],
    ['levels', { padding: JSON.parse('['.repeat(40) + ']'.repeat(40)) }],
  ])('lets no mark outlive a new version with too many %s', async (limit, excess) => {
    const world = await intakeWorld();
    const json = await world.sandbox.publish({ name: NOTES });
    await world.sync();
    expect((await world.check(json)).mark).toBe('verified');

    const result = await syncAfter(world, (registry) =>
      registry.put({ ...json, version: '2.0.0', ...excess }),
    );
    expect(result.rejected).toEqual([{ server: NOTES, reason: expect.stringContaining(limit) }]);
    expect(world.entry(NOTES).mark).toBe('removed');
    expect(await (await world.fetch(`/servers/${NOTES}`)).text()).toContain(
      'cannot check its latest version',
    );

    await syncAfter(world, (registry) => registry.setStatus(NOTES, 'deleted', { version: '2.0.0' }));
    expect(world.entry(NOTES).mark).toBe('verified');
  });

  it('keeps the origin of a row from another Sello', async () => {
    const world = await intakeWorld();
    const origins = ['registry', 'import', 'check', 'unheard-of'];
    const servers = origins.map((origin) =>
      row(`com.example/${origin}`, { 'dev.sello/verification': { origin } }),
    );
    world.sandbox.registry.serve('/v0.1/servers', { servers });
    await world.sync();
    const kept = origins.map((origin) => world.entry(`com.example/${origin}`).registration.origin);
    expect(kept).toEqual(['registry', 'import', 'check', 'import']);
  });
});

describe('sello sync', () => {
  it('exits 3 with the cause while the registry cannot answer, and 0 with its counts once it can', async () => {
    const world = await worldWith(1);
    const recover = world.sandbox.registry.fail('rate-limited', { retryAfterSeconds: 3600 });
    expect(await world.cli(['sync'])).toMatchObject({
      code: 3,
      stdout: '',
      stderr: expect.stringContaining('rate limit'),
    });
    recover();
    const { code, stdout } = await world.cli(['sync']);
    expect([code, stdout]).toEqual([0, '2 added, 0 updated, 0 unchanged, 0 deleted, 0 rejected\n']);
  });
});

describe('a worker', () => {
  it('crawls only when asked to, and then mirrors and checks every hour with nobody watching', async () => {
    const world = await intakeWorld({ role: 'all' });
    await world.publish(NOTES);
    await world.settle();
    await world.restart({ SELLO_SYNC: '1' }, () => expect(world.sandbox.registry.requestCount).toBe(0));
    await until(() => world.entry(NOTES)?.mark === 'verified');
    world.clock.advance(HOUR);
    await world.sandbox.update(NOTES, { version: '2.0.0' });
    await until(async () => (await world.triggers(NOTES)).includes('listing-changed'));
    expect(world.sandbox.registry.requestCount).toBe(2);
  });

  it('stops without waiting for a registry that hangs', async () => {
    const world = await intakeWorld();
    world.sandbox.registry.fail('hang');
    const stop = new AbortController();
    const syncing = world.sync({ signal: stop.signal });
    await until(() => world.sandbox.registry.requestCount > 0);
    stop.abort();
    expect((await syncing).added).toBe(0);
  });
});
