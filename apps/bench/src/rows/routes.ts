import { join } from 'node:path';
import { serve } from '../command.js';
import { requestRate } from '../load.js';
import { atLeast, inTurns, type Plan, type Row } from '../measure.js';
import { startPeer } from '../peer.js';
import type { BareFastifyApi } from '../peers/bare-fastify.js';
import { sweptDirectory } from '../swept.js';

export async function routes(plan: Plan): Promise<Row[]> {
  const { env, names } = await sweptDirectory(plan);
  const [sello, bare] = await Promise.all([serve(env, 'web'), startPeer<BareFastifyApi>('bare-fastify')]);
  const { url } = sello;
  const textAt = async (path: string): Promise<string> => (await fetch(url + path)).text();
  const listings: [string, string][] = [];
  for (const name of names) listings.push([name, await textAt(listingPath(name))]);
  const bareUrl = await bare.call('start', {
    file: join(plan.folder, 'bare.sqlite'),
    badge: await textAt(badgePath(names[0] ?? '')),
    listings,
  });

  const compare = (paths: string[]): Promise<[number, number]> =>
    inTurns(
      plan.rounds,
      () => requestRate(url, paths),
      () => requestRate(bareUrl, paths),
    );
  const rows = [
    atLeast(0.8, 'badges, against bare Fastify with a fixed SVG', '/s', await compare(names.map(badgePath))),
    atLeast(
      0.6,
      'a listing as JSON, against bare Fastify with a one-row look-up',
      '/s',
      await compare(names.map(listingPath)),
    ),
  ];
  await Promise.all([sello.stop(), bare.stop()]);
  return rows;
}

function badgePath(name: string): string {
  return `/badge/${encodeURIComponent(name)}.svg`;
}

function listingPath(name: string): string {
  return `/api/v1/servers/${encodeURIComponent(name)}`;
}
