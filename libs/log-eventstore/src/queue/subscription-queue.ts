import pLimit from 'p-limit';
import type { Consumer, QueueDepth, WorkItem, WorkQueue } from '#kernel';
import type { Connection } from '../connection/connection.js';
import type { RawStreams } from '../connection/raw-streams.js';
import type { Names } from '../names.js';
import { Backlog } from './backlog.js';
import { type Turn, Turns } from './turns.js';
import { type Queue, Worker } from './worker.js';

const PARTITIONS_AT_ONCE = 16;
const PARTITIONS_PER_ROUND = 200;

/**
 * Work shared through a persistent subscription. Items wait in a stream for each partition, and the
 * server deals out turns: a worker handles one item, then puts the partition at the back of the line.
 */
export class SubscriptionQueue implements WorkQueue {
  private readonly queue: Queue;

  constructor(connection: Connection, streams: RawStreams, names: Names) {
    this.queue = {
      connection,
      turns: new Turns(connection, streams, names),
      parked: new Backlog(streams, names.parked),
      backlogOf: (partition) => new Backlog(streams, names.backlog + partition),
    };
  }

  /** Announces a turn even when every item was waiting already, in case the first writer died before it could. */
  async enqueue(items: readonly WorkItem[]): Promise<void> {
    const partitions = [...byPartition(items)];
    const limit = pLimit(PARTITIONS_AT_ONCE);
    const add = async ([partition, own]: [string, WorkItem[]]): Promise<Turn> => ({
      partition,
      ...(await this.queue.backlogOf(partition).add(own)),
    });
    try {
      for (let start = 0; start < partitions.length; start += PARTITIONS_PER_ROUND) {
        const round = partitions.slice(start, start + PARTITIONS_PER_ROUND);
        await this.queue.turns.announce(await Promise.all(round.map((entry) => limit(add, entry))));
      }
    } finally {
      limit.clearQueue();
    }
  }

  async consume(consumer: Consumer): Promise<void> {
    if (consumer.signal.aborted) return;
    const subscription = await this.queue.turns.subscribe(consumer.concurrency);
    await new Worker(this.queue, consumer, subscription).run();
  }

  async depth(): Promise<QueueDepth> {
    const [waiting, parked] = await Promise.all([this.queue.turns.waiting(), this.queue.parked.counts()]);
    return { waiting, parked: parked.queued - parked.done };
  }

  async replayParked(): Promise<void> {
    const taken = await this.queue.parked.take(Infinity);
    await this.enqueue(taken.items);
    await taken.finish();
  }
}

function byPartition(items: readonly WorkItem[]): Map<string, WorkItem[]> {
  const partitions = new Map<string, WorkItem[]>();
  for (const item of items) {
    const own = partitions.get(item.partition) ?? [];
    own.push(item);
    partitions.set(item.partition, own);
  }
  return partitions;
}
