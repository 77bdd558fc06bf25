import { fork } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { expectSound, IS_LONG, SEED, sweptWorld } from './soundness.js';

const WORK = ['sweep', 'rulings', 'sealing', 'rebuild'];
const KILLS = IS_LONG ? 200 : WORK.length;

/** Gives what the process had acknowledged when it was killed. */
async function killDuring(work, afterMs, { env, names }) {
  const victim = fork(new URL('victim.js', import.meta.url), [work, names[0]], {
    env,
    execArgv: [],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const [output, closed] = [text(victim.stdout), once(victim, 'exit')];
  await Promise.race([once(victim, 'message'), closed]);
  await sleep(afterMs);
  victim.kill('SIGKILL');
  expect(await closed).toEqual([null, 'SIGKILL']);
  return (await output).split('\n').slice(0, -1);
}

it(`loses and doubles nothing over ${KILLS} kills in sweeps, rulings, sealing and rebuilds`, async () => {
  const world = await sweptWorld(12);
  const [ruledOn] = world.names;
  const before = world.marks();
  const moments = fc.sample(fc.noBias(fc.integer({ min: 100, max: 1200 })), { numRuns: KILLS, seed: SEED });
  const acknowledged = [];
  for (let kill = 0; kill < KILLS; kill += 2) {
    const pair = [kill, kill + 1].map((n) => killDuring(WORK[n % WORK.length], moments[n], world));
    acknowledged.push(...(await Promise.all(pair)).flat());
  }

  await expectSound(world);
  const recorded = new Set((await world.events()).flatMap(({ data }) => [data.runId, data.rulingId]));
  expect(acknowledged.filter((id) => !recorded.has(id))).toEqual([]);
  expect(world.marks()).toEqual({ ...before, [ruledOn]: expect.any(String) });
  await world.close();
}, 3_600_000);
