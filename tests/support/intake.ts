import { afterEach } from '@jest/globals';
import { Sweeper, Syncer } from '#intake';
import { startWorld } from './world.js';

const worlds = [];

afterEach(async () => {
  for (const world of worlds.splice(0)) await world.close();
});

/** A world that lasts for one test, with the steps that tests of intake repeat. */
export async function intakeWorld(options = {}) {
  const world = await startWorld({ ...options, sandbox: { logRequests: true, ...options.sandbox } });
  worlds.push(world);
  const dataOf = async (name, type) =>
    (await world.events(`listing-${name}`)).filter((event) => event.type === type).map(({ data }) => data);
  return Object.assign(world, {
    dataOf,
    sync: (settings) => world.get(Syncer).sync(settings),
    sweep: (settings) => world.get(Sweeper).sweep(settings),
    /** A server that earns the mark, without the cost of signing an attestation. */
    publish: (name, spec = {}) => world.sandbox.publish({ name, package: { attestation: null }, ...spec }),
    /** Why each of a listing's runs took place, oldest first. */
    triggers: async (name) => (await dataOf(name, 'CheckRunCompleted')).map(({ trigger }) => trigger),
  });
}
