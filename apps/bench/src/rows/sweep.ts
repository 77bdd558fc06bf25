import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, request } from 'undici';
import { DAY } from '#kernel';
import { Database } from '#kernel/sqlite';
import { latencyOf } from '../latency.js';
import { alone, atMost, percentile, type Plan, type Row, secondsOf } from '../measure.js';
import { startPeer } from '../peer.js';
import type { SandboxApi, Traffic } from '../peers/sandbox.js';
import type { SelloApi } from '../peers/sello.js';

const LATENCY_MS = 50;
const CONCURRENCY = 64;
const PROBE_TIMEOUT_MS = 15_000;
const VISIT_EVERY_MS = 20;
const IDLE_MS = 10_000;
const QUIET_WEEK_LISTINGS = 1000;
const GITHUB_QUOTA_A_WEEK = 5000 * 24 * 7;

/** A first sweep, while a visitor reads pages from the same process. */
export async function sweep({ listings, folder }: Plan): Promise<Row[]> {
  const [sandbox, sello] = await Promise.all([
    startPeer<SandboxApi>('sandbox'),
    startPeer<SelloApi>('sello'),
  ]);
  const upstreams = await sandbox.call('start', { latencyMs: LATENCY_MS, logRequests: true });
  const names = await sandbox.call('populate', { count: listings });
  const url = await sello.call('start', {
    env: { ...upstreams, SELLO_DATA_DIR: join(folder, 'sweep'), SELLO_CONCURRENCY: String(CONCURRENCY) },
  });
  await sello.call('sync');
  await sandbox.call('takeTraffic');

  const sweeping = secondsOf(async () => {
    if ((await sello.call('sweep', {})) !== listings) throw new Error('The sweep did not run every listing');
  });
  const busy = await p99While(sweeping, url, names);
  const idle = await p99While(sleep(IDLE_MS), url, names);
  const megabytes = await sello.call('peakMegabytes');
  await sello.stop();
  const traffic = await sandbox.call('takeTraffic');
  const bare = await secondsOf(() => repeat(traffic));
  await sandbox.call('close');
  await sandbox.stop();
  return [
    atMost(2, `a sweep of ${listings.toLocaleString('en')} listings, against bare undici`, 's', [
      await sweeping,
      bare,
    ]),
    alone('its peak memory', 'MB', megabytes, 512),
    atMost(5, 'a page’s p99 latency during it, against the idle site', 'ms', [busy, idle]),
  ];
}

/** What a second run costs, a week on, when nothing has changed. */
export async function quietWeek({ listings, folder }: Plan): Promise<Row[]> {
  const count = Math.min(listings, QUIET_WEEK_LISTINGS);
  const dataDir = join(folder, 'quiet-week');
  const [sandbox, sello] = await Promise.all([
    startPeer<SandboxApi>('sandbox'),
    startPeer<SelloApi>('sello'),
  ]);
  await sello.call('start', {
    env: { ...(await sandbox.call('start', {})), SELLO_DATA_DIR: dataDir, GITHUB_TOKEN: 'simulated' },
  });
  await sandbox.call('populate', { count, hangingShare: 0 });
  await sello.call('sync');
  const sweepAll = async (): Promise<[number, number]> => {
    await sello.call('sweep', { all: true });
    return [logBytes(dataDir) / count, (await sandbox.call('githubQuotaUsed')) / count];
  };
  const [firstBytes, firstQuota] = await sweepAll();
  await sello.call('advance', 7 * DAY);
  const [bytes, quota] = await sweepAll();
  await sandbox.call('close');
  await Promise.all([sello.stop(), sandbox.stop()]);
  return [
    alone('log and evidence for a listing’s first run', 'KB', firstBytes / 1000),
    alone('for a weekly run in which nothing changed', 'KB', (bytes - firstBytes) / 1000, 4),
    alone('GitHub quota for a first run', 'requests', firstQuota),
    alone('for an unchanged one', 'requests', quota - firstQuota),
    alone('listings that one token sustains if all change every week', '', GITHUB_QUOTA_A_WEEK / firstQuota),
  ];
}

function logBytes(dataDir: string): number {
  const db = new Database(join(dataDir, 'log.sqlite'));
  const sql =
    'SELECT (SELECT sum(octet_length(envelope)) FROM events) + (SELECT sum(octet_length(value)) FROM vault) AS bytes';
  const bytes = db.get<{ bytes: number }>(sql)?.bytes ?? NaN;
  db.close();
  return bytes;
}

async function p99While(work: Promise<unknown>, url: string, names: readonly string[]): Promise<number> {
  const latencies: number[] = [];
  const ended = work.then(() => true);
  while (!(await Promise.race([ended, sleep(VISIT_EVERY_MS, false)]))) {
    latencies.push(
      await latencyOf(`${url}/servers/${encodeURIComponent(names[latencies.length % names.length] ?? '')}`),
    );
  }
  return percentile(latencies, 0.99);
}

/** Makes the same requests and does nothing with the replies: 64 at once to the upstreams, and one at a time to each endpoint's host. */
async function repeat(traffic: readonly Traffic[]): Promise<void> {
  const dispatcher = new Agent();
  const callsOf = ({ origin, requests }: Traffic): (() => Promise<unknown>)[] =>
    requests.map(({ method, path, headers, body }) => async () => {
      const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
      const reply = await request(origin + path, { dispatcher, method, headers, body: body || null, signal });
      // A legacy SSE stream never ends.
      if (method === 'GET' && headers.accept === 'text/event-stream')
        return reply.body.on('error', () => undefined).destroy();
      return reply.body.arrayBuffer();
    });
  const work = async (
    calls: Iterator<() => Promise<unknown>> & Iterable<() => Promise<unknown>>,
  ): Promise<void> => {
    for (const call of calls) await call().catch(() => undefined);
  };
  const shared = traffic
    .filter(({ isEndpoint }) => !isEndpoint)
    .flatMap(callsOf)
    .values();
  const hosts = traffic.filter(({ isEndpoint }) => isEndpoint).map((host) => work(callsOf(host).values()));
  await Promise.all([...hosts, ...Array.from({ length: CONCURRENCY }, () => work(shared))]);
  await dispatcher.destroy();
}
