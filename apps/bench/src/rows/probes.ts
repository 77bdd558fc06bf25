import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Network } from '#net';
import { probeEndpoint } from '#sources';
import { dataOf } from '#verification/core';
import { atLeast, inTurns, type Plan, type Row, secondsOf } from '../measure.js';
import { startPeer } from '../peer.js';
import type { SandboxApi } from '../peers/sandbox.js';

const HOSTS = 50;
const PROBES_A_HOST = 10;

export async function probes({ rounds }: Plan): Promise<Row[]> {
  const sandbox = await startPeer<SandboxApi>('sandbox');
  await sandbox.call('start', {});
  const urls = await sandbox.call('endpoints', HOSTS);
  const network = new Network({ offline: true, allowLocal: true, userAgent: 'benchmark' });
  const ours = async (url: string): Promise<number> =>
    dataOf(await probeEndpoint(network, url))?.tools?.length ?? 0;
  const figures = await inTurns(
    rounds,
    () => rateOf(urls, ours),
    () => rateOf(urls, withSdk),
  );
  await Promise.all([network.close(), sandbox.call('close')]);
  await sandbox.stop();
  return [atLeast(3, 'probes, 50 hosts at once, against the MCP SDK’s client', '/s', figures)];
}

async function rateOf(
  urls: readonly string[],
  countTools: (url: string) => Promise<number>,
): Promise<number> {
  const probeHost = async (url: string): Promise<void> => {
    for (let probe = 0; probe < PROBES_A_HOST; probe++)
      if ((await countTools(url)) === 0) throw new Error(`No tools at ${url}`);
  };
  return (urls.length * PROBES_A_HOST) / (await secondsOf(() => Promise.all(urls.map(probeHost))));
}

async function withSdk(url: string): Promise<number> {
  const client = new Client({ name: 'benchmark', version: '1' });
  const transport = new StreamableHTTPClientTransport(new URL(url));
  await client.connect(transport);
  const { tools } = await client.listTools();
  await transport.terminateSession();
  await client.close();
  return tools.length;
}
