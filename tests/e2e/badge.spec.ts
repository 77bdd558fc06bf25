import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { DAY } from '#kernel';
import { RunTimers } from '#verification';
import { listUnchecked, publishServer, readPage, rule } from '../support/pages.js';
import { startWorld } from '../support/world.js';

let world;
beforeAll(async () => {
  world = await startWorld();
});
afterAll(() => world.close());

describe('a badge', () => {
  it('has a look of its own for each mark, and agrees with the page and the API at every step', async () => {
    const name = 'io.github.acme/notes';
    const server = await publishServer(world, name);
    const steps = {
      pending: () => listUnchecked(world, server),
      verified: () => world.check(server),
      lapsed() {
        world.clock.advance(22 * DAY);
        return world.execute(new RunTimers(name));
      },
      'not-verified': async () =>
        world.check(await world.sandbox.update(name, { repository: { missing: true } })),
      suspended: () => rule(world, name, { type: 'suspend' }),
      removed: () => rule(world, name, { type: 'remove' }),
    };
    const colours = new Set();
    let etag = '';
    for (const [mark, step] of Object.entries(steps)) {
      await step();
      const message = mark.replace('-', ' ');
      const svg = await world.fetch(`/badge/${name}.svg`, { headers: { 'if-none-match': etag } });
      const shield = await world.json(`/badge/${name}.json`);

      expect(svg.status).toBe(200);
      expect(await svg.text()).toContain(`<title>Sello: ${message}</title>`);
      expect(shield).toEqual({ schemaVersion: 1, label: 'Sello', message, color: expect.any(String) });
      expect((await readPage(world, `/servers/${name}`)).html.toLowerCase()).toContain(
        `<title>${name}: ${message} ·`,
      );
      expect((await world.json(`/api/v1/servers/${encodeURIComponent(name)}`)).mark).toBe(mark);
      colours.add(shield.color);
      etag = svg.headers.get('etag');
    }
    expect(colours.size).toBe(6);
  });

  it('must be revalidated each time, and costs no body while it is unchanged', async () => {
    await listUnchecked(world, await publishServer(world, 'io.github.acme/maps'));
    const path = '/badge/io.github.acme%2Fmaps.svg';
    const { headers } = await world.fetch(path);
    const again = await world.fetch(path, {
      headers: { 'if-none-match': `"other", W/${headers.get('etag')}` },
    });

    expect(headers.get('content-type')).toMatch(/^image\/svg\+xml/);
    expect(headers.get('cache-control')).toBe('no-cache');
    expect([again.status, again.headers.get('cache-control'), await again.text()]).toEqual([
      304,
      'no-cache',
      '',
    ]);
  });

  it('speaks Spanish on request, and serves a name that itself ends in .json', async () => {
    await listUnchecked(world, await publishServer(world, 'io.github.acme/tidy.json'));
    expect((await world.json('/badge/io.github.acme/tidy.json.json?lang=es')).message).toBe('pendiente');
  });

  it('is the same with a cache-busting query, and has the same headers under HEAD', async () => {
    await listUnchecked(world, await publishServer(world, 'io.github.acme/atlas'));
    const answer = async (query, method) => {
      const reply = await world.fetch(`/badge/io.github.acme/atlas.svg${query}`, { method });
      return [reply.status, reply.headers.get('etag'), await reply.text()];
    };
    const usual = await answer('?lang=es', 'GET');
    expect(usual[2]).toContain('pendiente');
    expect(await answer('?v=2&lang=es', 'GET')).toEqual(usual);
    expect(await answer('?lang=es', 'HEAD')).toEqual([200, usual[1], '']);
  });

  it('refuses a name that cannot be decoded', async () => {
    expect((await world.fetch('/badge/%E0%A4.svg')).status).toBe(400);
  });

  it.each(['io.github.acme/unknown.svg', 'io.github.acme/maps.png', 'svg', '%3Cscript%3E.json', ''])(
    'is a 404 problem for %j',
    async (file) => {
      const { status, headers } = await world.fetch(`/badge/${file}`);
      expect(status).toBe(404);
      expect(headers.get('content-type')).toMatch(/^application\/problem\+json/);
    },
  );
});
