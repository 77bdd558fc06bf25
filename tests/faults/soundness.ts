import { expect } from '@jest/globals';
import { Directory } from '#directory';
import { Sweeper, Syncer } from '#intake';
import { ReadModels } from '#kernel/sqlite';
import { Desk } from '#support';
import { startWorld } from '../support/world.js';

/** `SELLO_TEST_FAULTS=long` tries every fault, and 200 kills. */
export const IS_LONG = process.env.SELLO_TEST_FAULTS === 'long';
export const SEED = Number(process.env.SELLO_TEST_SEED ?? 1);

/** A world whose generated servers have each been checked once. */
export async function sweptWorld(count, options) {
  const world = await startWorld(options);
  const { names } = await world.sandbox.populate({
    profile: 'demo',
    count,
    seed: SEED,
    hangingShare: 0,
    attestedShare: 0,
  });
  await world.get(Syncer).sync();
  await world.get(Sweeper).sweep();
  return Object.assign(world, {
    names,
    marks: () => Object.fromEntries(names.map((name) => [name, world.entry(name).mark])),
  });
}

/** Nothing was doubled or left half done, the read models equal a rebuild, and the log verifies. */
export async function expectSound(world) {
  await world.get(Sweeper).sweep();
  const events = await world.events();
  const idsOf = (types, field) =>
    events
      .filter(({ type }) => types.includes(type))
      .map(({ data }) => data[field])
      .sort();
  expect(idsOf(['CheckRunCompleted'], 'runId')).toEqual(idsOf(['CheckRunRequested'], 'runId'));
  expect(idsOf(['ListingSuspended', 'ListingReinstated'], 'rulingId')).toEqual(
    idsOf(['CaseResolved'], 'rulingId'),
  );

  const [directory, desk] = [world.get(Directory), world.get(Desk)];
  const answers = () => [
    directory.search({ limit: 1000 }),
    directory.stats(),
    world.names.map((name) => directory.runs(name)),
    desk.caseCounts(),
  ];
  await world.runtime.catchUp();
  const before = answers();
  for (const model of world.get(ReadModels).all()) await model.rebuild();
  expect(answers()).toEqual(before);

  const bundle = world.file('log.jsonl', '');
  await world.cli(['export', '--format', 'bundle', '--out', bundle]);
  const key = (await world.cli(['key'])).stdout.trim();
  expect(await world.cli(['verify', bundle, '--key', key])).toMatchObject({ code: 0 });
}
