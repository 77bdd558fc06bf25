import { describe, expect, it } from '@jest/globals';
import { MINUTE } from '#kernel';
import { intakeWorld } from '../support/intake.js';

const TRAVEL = ['search_flights', 'book_hotel', 'plan_trip'];
const FROM_TOOLS = { id: 'travel', from: 'tool-names' };
const nameOf = (index) => `com.example/s${index}`;
const hosted = (names, spec = {}) => ({
  repository: null,
  package: null,
  endpoint: {
    tools: names.map((name) => ({ name, description: 'Does it.', inputSchema: { type: 'object' } })),
  },
  ...spec,
});

async function refresh(world) {
  await world.sync();
  await world.sweep();
  world.clock.advance(MINUTE);
}

const categoryOf = async (world, name) =>
  (await world.json(`/api/v1/servers/${encodeURIComponent(name)}`)).category;
/** Browsing and searching read different indexes, which must agree. */
async function countIn(world, id) {
  const [browsed, found] = await Promise.all(
    ['', 'example'].map((q) => world.json(`/api/v1/servers?q=${q}&category=${id}&limit=100`)),
  );
  expect(found.items).toEqual(browsed.items);
  return browsed.items.length;
}

describe('categories', () => {
  it('lets name and summary decide first, and tool names only when they do not', async () => {
    const world = await intakeWorld();
    await world.publish(nameOf(1), hosted(TRAVEL, { description: 'Pay invoices.' }));
    await world.publish(nameOf(2), hosted(TRAVEL));
    await world.publish(nameOf(3), hosted(['search', 'get', 'list']));
    await refresh(world);
    expect(await categoryOf(world, nameOf(1))).toEqual({ id: 'finance', from: 'name' });
    expect(await categoryOf(world, nameOf(2))).toEqual(FROM_TOOLS);
    expect(await categoryOf(world, nameOf(3))).toBeNull();
  });

  it('takes the topic from all twenty servers with one tool set, and gives it back when one leaves', async () => {
    const world = await intakeWorld();
    for (let index = 1; index < 20; index++) await world.publish(nameOf(index), hosted(TRAVEL));
    await world.publish('com.example/near', hosted([...TRAVEL, 'ping']));
    await refresh(world);
    expect(await countIn(world, 'travel')).toBe(20);

    await world.publish(nameOf(20), hosted(TRAVEL.toReversed()));
    await refresh(world);
    expect(await categoryOf(world, nameOf(1))).toBeNull();
    expect(await categoryOf(world, nameOf(20))).toBeNull();
    expect(await categoryOf(world, 'com.example/near')).toEqual(FROM_TOOLS);
    expect(await countIn(world, 'travel')).toBe(1);

    world.sandbox.registry.setStatus(nameOf(20), 'deleted');
    await refresh(world);
    expect(await categoryOf(world, nameOf(1))).toEqual(FROM_TOOLS);
    expect(await countIn(world, 'travel')).toBe(20);
  });
});
