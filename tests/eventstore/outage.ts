import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { it } from '@jest/globals';

/** Shell commands from whoever runs the tests, since only they know how their server is run. */
const { SELLO_TEST_STOP_STORE, SELLO_TEST_START_STORE, SELLO_TEST_KILL_LEADER } = process.env;

export const itWithOutage = SELLO_TEST_STOP_STORE && SELLO_TEST_START_STORE ? it : it.skip;
export const itWithCluster = SELLO_TEST_KILL_LEADER ? it : it.skip;

export async function whileStoreIsDown(act) {
  await shell(SELLO_TEST_STOP_STORE);
  try {
    await act();
  } finally {
    await shell(SELLO_TEST_START_STORE);
  }
}

export function killLeader() {
  return shell(SELLO_TEST_KILL_LEADER);
}

async function shell(command) {
  const [code] = await once(spawn(command, { shell: true, stdio: 'ignore' }), 'exit');
  if (code !== 0) throw new Error(`${command} exited with ${code}`);
}
