import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { keepRunning, pagesOf } from '#kernel';
import { openEventStoreLog } from '#log-eventstore';
import { startSandbox } from '#sandbox';
import { eventStoreUrl, freshNamespace } from '../support/eventstore.js';
import { tempFolder } from '../support/temp.js';
import { until } from '../support/until.js';
import { sello, startNode } from './nodes.js';
import { itWithCluster, itWithOutage, killLeader, whileStoreIsDown } from './outage.js';

const url = eventStoreUrl();
const LISTINGS = Number(process.env.SELLO_TEST_LISTINGS ?? 2000);
const LIMIT_MS = 20 * 60_000;
const HOSTS = 20;
const LATECOMER = 'io.github.latecomer/notes';

const names = Array.from({ length: LISTINGS }, (_, n) => `io.github.author${n}/notes${n}`);
const pathOf = (name) => `/api/v1/servers/${encodeURIComponent(name)}`;

// The tests are the stages of one story, and run in order.
describe(`Two web nodes and three workers on ${LISTINGS} listings`, () => {
  const stop = new AbortController();
  const checked = new Set();
  const [webs, workers] = [[], []];
  let sandbox, settings, log, watching;

  /** Waits for a share of the runs, and makes sure that what follows happens before the last of them. */
  async function midway(share) {
    await until(() => checked.size >= share * LISTINGS, LIMIT_MS);
    expect(checked.size).toBeLessThan(LISTINGS);
  }

  async function watchRuns() {
    for await (const { events } of log.subscribe({ after: null, categories: ['listing'] }, stop.signal)) {
      for (const { type, stream } of events) if (type === 'CheckRunCompleted') checked.add(stream);
    }
  }

  async function importListings() {
    const servers = [];
    for (const [n, name] of names.entries()) {
      const endpoint = n % 4 === 0 ? { host: `host${(n / 4) % HOSTS}` } : null;
      // Signing an attestation is slow, so few packages have one.
      const attested = n % 50 === 0;
      servers.push(await sandbox.publish({ name, endpoint, package: attested ? {} : { attestation: null } }));
    }
    const file = join(tempFolder(), 'servers.json');
    writeFileSync(file, JSON.stringify(servers));
    const imported = await sello(['import', file, '--json'], settings).done;
    expect(imported).toMatchObject({ code: 0 });
    expect(imported.json()).toMatchObject({ added: LISTINGS, rejected: [] });
  }

  beforeAll(async () => {
    const namespace = freshNamespace();
    sandbox = await startSandbox();
    log = openEventStoreLog(url, { namespace });
    settings = {
      ...sandbox.env,
      SELLO_EVENTSTORE_URL: url,
      SELLO_EVENTSTORE_NAMESPACE: namespace,
      SELLO_SECRET: randomBytes(32).toString('hex'),
    };
    await importListings();
    watching = keepRunning(watchRuns, { signal: stop.signal, pauseMs: 100, onError: () => undefined });
    for (let n = 0; n < 2; n++) webs.push(startNode('web', settings));
    await Promise.all(webs.map((node) => node.ready()));
    for (let n = 0; n < 3; n++) workers.push(startNode('worker', settings));
  }, LIMIT_MS);

  afterAll(async () => {
    stop.abort();
    await Promise.all([watching, ...[...webs, ...workers].map((node) => node.kill())]);
    await Promise.all([log?.close(), sandbox?.close()]);
  });

  it(
    'lose a worker to a kill',
    async () => {
      await midway(0.2);
      expect(workers[0].isRunning()).toBe(true);
      await workers[0].kill();
    },
    LIMIT_MS,
  );

  itWithCluster(
    'lose the leader of the cluster to a kill',
    async () => {
      await midway(0.4);
      await killLeader();
    },
    LIMIT_MS,
  );

  itWithOutage(
    'serve pages, report lag and refuse writes while the store is down',
    async () => {
      await midway(0.6);
      await whileStoreIsDown(async () => {
        for (const web of webs) await expectOutageAt(web);
        const history = await sello(['history', names[0]], settings).done;
        expect(history).toMatchObject({ code: 3, stderr: expect.stringContaining('EventStoreDB') });
      });
      await Promise.all(webs.map((node) => node.ready()));
    },
    LIMIT_MS,
  );

  it(
    'complete exactly one run of each listing, with nothing left waiting or parked',
    async () => {
      await until(() => checked.size === LISTINGS, LIMIT_MS);
      await until(async () => (await log.queue.depth()).waiting === 0);
      const completed = [];
      for await (const { events } of pagesOf(log, { after: null, categories: ['listing'] })) {
        completed.push(
          ...events.filter(({ type }) => type === 'CheckRunCompleted').map(({ stream }) => stream),
        );
      }
      expect(completed.sort()).toEqual(names.map((name) => `listing-${name}`).sort());
      expect((await log.queue.depth()).parked).toBe(0);
      expect(workers.map((node) => node.isRunning())).toEqual([false, true, true]);
    },
    LIMIT_MS,
  );

  it(
    'agree on every listing',
    async () => {
      for (const name of names) {
        const [first, second] = await Promise.all(webs.map((web) => checkedListingAt(web, name)));
        expect(first.report.status).not.toBe('inconclusive');
        expect(second).toEqual(first);
      }
    },
    LIMIT_MS,
  );

  it(
    'take a write on one web node, and show its result on the other',
    async () => {
      await sandbox.publish({ name: LATECOMER });
      expect((await askToList(webs[0], LATECOMER)).status).toBe(202);
      expect(await checkedListingAt(webs[1], LATECOMER)).toMatchObject({ mark: 'verified' });
    },
    LIMIT_MS,
  );
});

async function expectOutageAt(web) {
  await until(async () => (await (await web.request('/readyz')).json()).lagSeconds > 0);
  expect((await web.request('/readyz')).status).toBe(503);
  expect((await web.request(pathOf(names[0]))).status).toBe(200);
  expect((await web.request('/healthz')).status).toBe(200);
  const refused = await askToList(web, LATECOMER);
  expect([refused.status, refused.headers.get('content-type')]).toEqual([
    503,
    expect.stringContaining('problem+json'),
  ]);
}

function askToList(web, target) {
  return web.request('/api/v1/requests', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ target }),
  });
}

function checkedListingAt(web, name) {
  return until(async () => {
    const listing = await (await web.request(pathOf(name))).json();
    return listing.report && listing;
  }, LIMIT_MS);
}
