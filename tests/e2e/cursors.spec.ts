import { afterAll, beforeAll, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { deskOf } from '../support/desk.js';
import { damaged } from '../support/generated.js';
import { startWorld } from '../support/world.js';

let world, headers, cursors;
beforeAll(async () => {
  world = await startWorld();
  const desk = deskOf(world);
  for (const server of ['io.github.acme/maps', 'io.github.acme/notes']) {
    await desk.list(server);
    await desk.open({ server });
  }
  await world.settle();
  headers = { authorization: `Bearer ${(await desk.staff('admin')).token}` };
  const given = [
    (await world.json('/api/v1/servers?limit=1')).nextCursor,
    (await world.json('/api/v1/cases?limit=1', { headers })).nextCursor,
    (await world.json('/v0.1/servers?limit=1')).metadata.nextCursor,
  ];
  expect(given).toEqual(Array(3).fill(expect.any(String)));
  const numbers = fc.oneof(fc.bigInt(), fc.double(), fc.maxSafeNat()).map(String);
  cursors = fc.oneof(damaged(fc.constantFrom(...given)), numbers, fc.string({ unit: 'binary' }));
});
afterAll(() => world.close());

it.each([
  '/api/v1/servers?',
  '/api/v1/servers?q=acme&',
  '/api/v1/cases?',
  '/api/v1/corrections?',
  '/api/v1/outbox?',
  '/v0.1/servers?',
  '/v0.1/servers?updated_since=2020-01-01T00:00:00Z&',
])('%scursor= gives a page, or says that the cursor is wrong', async (path) => {
  await fc.assert(
    fc.asyncProperty(cursors, async (cursor) => {
      const reply = await world.fetch(path + new URLSearchParams({ cursor }).toString(), { headers });
      const { items, servers, detail } = await reply.json();
      if (reply.ok) expect(Array.isArray(items ?? servers)).toBe(true);
      else expect(`${reply.status} ${detail}`).toMatch(/^4(00|22) .*cursor/);
    }),
    { numRuns: 40 },
  );
});
