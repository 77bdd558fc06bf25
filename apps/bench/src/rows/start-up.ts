import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CLI } from '../command.js';
import { alone, atMost, inTurns, type Plan, type Row, secondsOf } from '../measure.js';
import { startPeer } from '../peer.js';
import type { SandboxApi } from '../peers/sandbox.js';

export async function startUp({ rounds, folder }: Plan): Promise<Row[]> {
  const sandbox = await startPeer<SandboxApi>('sandbox');
  const env = { ...(await sandbox.call('start', {})), SELLO_DATA_DIR: join(folder, 'start-up') };
  const name = await sandbox.call('publishOne');
  const timeOf =
    (...args: string[]) =>
    async () =>
      1000 * (await secondsOf(() => promisify(execFile)(process.execPath, args, { env, cwd: folder })));
  const help = await inTurns(rounds, timeOf(CLI, '--help'), timeOf('-e', ''));
  const [check] = await inTurns(rounds, timeOf(CLI, 'check', name), timeOf('-e', ''));
  await sandbox.call('close');
  await sandbox.stop();
  return [
    atMost(2, '`sello --help`, against an empty Node process', 'ms', help),
    alone('one `sello check`, from a cold start', 'ms', check),
  ];
}
