import { join } from 'node:path';
import type { Variables } from '#runtime';
import type { Plan } from './measure.js';
import { startPeer } from './peer.js';
import type { SandboxApi } from './peers/sandbox.js';
import type { SelloApi } from './peers/sello.js';

export interface Swept {
  env: Variables;
  dataDir: string;
  names: string[];
}

const SAMPLE_SIZE = 1000;

let swept: Promise<Swept> | undefined;

/** A data folder with a thousand listings that the real pipeline has checked. It is made once. */
export function sweptDirectory(plan: Plan): Promise<Swept> {
  return (swept ??= sweep(join(plan.folder, 'swept'), Math.min(plan.listings, SAMPLE_SIZE)));
}

async function sweep(dataDir: string, count: number): Promise<Swept> {
  const [sandbox, sello] = await Promise.all([
    startPeer<SandboxApi>('sandbox'),
    startPeer<SelloApi>('sello'),
  ]);
  const env = { ...(await sandbox.call('start', {})), SELLO_DATA_DIR: dataDir };
  const names = await sandbox.call('populate', { count, hangingShare: 0 });
  await sello.call('start', { env });
  await sello.call('sync');
  await sello.call('sweep', {});
  await Promise.all([sello.call('close'), sandbox.call('close')]);
  await Promise.all([sello.stop(), sandbox.stop()]);
  return { env: { SELLO_OFFLINE: '1', SELLO_DATA_DIR: dataDir }, dataDir, names };
}
