import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Consumer, QueueDepth, WorkItem, WorkQueue } from '#kernel';
import type { LogFile } from './log-file.js';
import { Wakeup } from './wakeup.js';
import {
  addItem,
  claimItems,
  depthOf,
  failItem,
  finishItem,
  hasReadyItem,
  hasWork,
  keepLeases,
  unparkItems,
} from './work-table.js';

const POLL_MS = 100;
const LEASE_CHECK_MS = 2000;
const RETRY_PAUSE_MS = 200;

/** Competing workers on one machine, sharing a table through leases. */
export class SqliteQueue implements WorkQueue {
  private readonly changed = new Wakeup();

  constructor(private readonly file: LogFile) {}

  async enqueue(items: readonly WorkItem[]): Promise<void> {
    if (items.length === 0) return;
    await this.file.write((db) => items.forEach((item) => addItem(db, item)));
    this.changed.notify();
  }

  async consume(consumer: Consumer): Promise<void> {
    const worker = `${process.pid}:${randomUUID()}`;
    const inHand = new Set<Promise<void>>();
    const faults: unknown[] = [];
    const tendLeases = (): Promise<void> => this.file.write((db) => keepLeases(db, worker));
    const heartbeat = setInterval(
      () => void tendLeases().catch((fault: unknown) => faults.push(fault)),
      LEASE_CHECK_MS,
    );
    try {
      await tendLeases();
      while (!consumer.signal.aborted && faults.length === 0) {
        const seen = this.changed.count;
        for (const item of await this.claim(worker, consumer.concurrency - inHand.size)) {
          const handling = this.handle(item, worker, consumer)
            .catch((fault: unknown) => void faults.push(fault))
            .finally(() => {
              inHand.delete(handling);
              this.changed.notify();
            });
          inHand.add(handling);
        }
        if (consumer.untilEmpty && inHand.size === 0 && !(await this.file.read(hasWork))) break;
        await this.changed.wait(seen, POLL_MS, consumer.signal);
      }
    } finally {
      await Promise.all(inHand);
      clearInterval(heartbeat);
    }
    if (faults.length > 0) throw faults[0];
  }

  depth(): Promise<QueueDepth> {
    return this.file.read(depthOf);
  }

  async replayParked(): Promise<void> {
    await this.file.write(unparkItems);
    this.changed.notify();
  }

  private async claim(worker: string, count: number): Promise<WorkItem[]> {
    // Looking first keeps an idle worker from taking the write lock.
    if (count === 0 || !(await this.file.read(hasReadyItem))) return [];
    return this.file.write((db) => claimItems(db, worker, count));
  }

  private async handle(item: WorkItem, worker: string, consumer: Consumer): Promise<void> {
    let settle = finishItem;
    try {
      await consumer.handle(item);
    } catch {
      // The handler reports its own errors.
      settle = failItem;
      await sleep(RETRY_PAUSE_MS);
    }
    await this.file.write((db) => settle(db, item, worker));
  }
}
