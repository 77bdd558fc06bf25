import { Sweeper, Syncer } from '#intake';
import { DAY } from '#kernel';
import type { Runtime } from '#runtime';
import type { Population, Sandbox } from '#sandbox';
import type { CatchingUpClock } from './catching-up-clock.js';

export const WEEK = 7 * DAY;

export interface Simulation {
  sandbox: Sandbox;
  clock: CatchingUpClock;
  weeks: number;
  signal: AbortSignal;
}

/** Takes generated servers through the real pipeline, week by week, up to the present. */
export async function makeHistory(
  runtime: Runtime,
  { sandbox, clock, weeks, signal }: Simulation,
): Promise<Population> {
  const population = await sandbox.populate({ profile: 'demo' });
  for (let week = 0; week <= weeks; week++) {
    signal.throwIfAborted();
    process.stderr.write(`Checking ${population.names.length} servers: round ${week + 1} of ${weeks + 1}\n`);
    if (week > 0) {
      clock.skip(WEEK);
      await population.advanceWeek();
    }
    await runtime.get(Syncer).sync();
    await runtime.get(Sweeper).sweep({ signal });
  }
  return population;
}
