import { afterEach, describe, expect } from '@jest/globals';
import { keepRunning, NO_STREAM, pagesOf, UnavailableError } from '#kernel';
import { openEventStoreLog } from '#log-eventstore';
import { workItems } from '../contract/eventstore.contract.js';
import { envelopes } from '../support/events.js';
import { eventStoreUrl, freshNamespace } from '../support/eventstore.js';
import { until } from '../support/until.js';
import { itWithCluster, itWithOutage, killLeader, whileStoreIsDown } from './outage.js';

const url = eventStoreUrl();
const work = Array.from({ length: 200 }, (_, n) => workItems(`host${n}`, n === 0 ? 100 : 4)).flat();

describe('Three workers and a subscriber miss nothing, and store nothing twice,', () => {
  let cleanUp;
  afterEach(() => cleanUp());

  async function expectToSurvive(disaster) {
    const namespace = freshNamespace();
    const [log, ...workers] = [0, 1, 2, 3].map(() => openEventStoreLog(url, { namespace }));
    const stop = new AbortController();
    const { signal } = stop;
    const supervised = (task) => keepRunning(task, { signal, pauseMs: 100, onError: () => undefined });
    const followed = [];
    let after = null;

    async function follow() {
      for await (const page of log.subscribe({ after }, signal)) {
        followed.push(...page.events.map(({ data }) => data));
        after = page.position;
      }
    }

    function consume(worker) {
      const handle = ({ id }) => worker.append(`run-${id}`, NO_STREAM, envelopes(`run-${id}`, [id]));
      return worker.queue.consume({ concurrency: 4, handle, signal });
    }

    const running = [supervised(follow), ...workers.map((worker) => supervised(() => consume(worker)))];
    cleanUp = async () => {
      stop.abort();
      await Promise.all(running);
      await Promise.all([log, ...workers].map((each) => each.close()));
    };
    await log.queue.enqueue(work);
    await until(() => followed.length >= work.length / 3);
    expect(followed.length).toBeLessThan(work.length);
    await disaster(log);

    await until(() => followed.length >= work.length);
    await until(async () => (await log.queue.depth()).waiting === 0);
    const stored = [];
    for await (const { events } of pagesOf(log, { after: null }))
      stored.push(...events.map(({ data }) => data));
    expect(followed).toEqual(stored);
    expect(stored.sort()).toEqual(work.map(({ id }) => id).sort());
    expect((await log.queue.depth()).parked).toBe(0);
  }

  itWithCluster('when the leader is killed', () => expectToSurvive(killLeader));

  itWithOutage('when the store restarts', () =>
    expectToSurvive((log) =>
      whileStoreIsDown(() => expect(log.lastEvent('run-1')).rejects.toThrow(UnavailableError)),
    ),
  );
});
