import { setTimeout as sleep } from 'node:timers/promises';
import type {
  PersistentSubscriptionToStream,
  PersistentSubscriptionToStreamResolvedEvent as Delivery,
} from '@eventstore/db-client';
import pLimit, { type LimitFunction } from 'p-limit';
import { type Consumer, messageOf, type WorkItem } from '#kernel';
import { type Connection, ignore } from '../connection/connection.js';
import type { Backlog } from './backlog.js';
import { type Turns, turnSchema } from './turns.js';

export interface Queue {
  connection: Connection;
  turns: Turns;
  parked: Backlog;
  backlogOf(partition: string): Backlog;
}

/** Deliveries of one turn, counting those to a worker that died, before its item is parked. */
const MAX_ATTEMPTS = 5;
const FIRST_RETRY_PAUSE_MS = 50;
const EMPTY_POLL_MS = 100;
const TRIM_EVERY_TURNS = 500;

/** One consumer's time in the group, from subscribing until it stops or the store fails. */
export class Worker {
  private readonly stopping = new AbortController();
  private readonly tasks = new Set<Promise<void>>();
  /** The partitions in hand, each with the id of its turn. */
  private readonly inHand = new Map<string, string | undefined>();
  private readonly limit: LimitFunction;
  private failure: Error | undefined;
  private turnsTaken = 0;

  constructor(
    private readonly queue: Queue,
    private readonly consumer: Consumer,
    private readonly subscription: PersistentSubscriptionToStream,
  ) {
    this.limit = pLimit(consumer.concurrency);
  }

  async run(): Promise<void> {
    const { consumer, subscription } = this;
    const stop = (): void => this.stopping.abort();
    const stopped = new Promise((resolve) => this.stopping.signal.addEventListener('abort', resolve));
    consumer.signal.addEventListener('abort', stop);
    if (consumer.signal.aborted) stop();
    if (subscription.destroyed) this.dropped();
    subscription.once('close', () => this.dropped());
    subscription.on('data', (delivery) => this.start(() => this.receive(delivery)));
    if (consumer.untilEmpty) this.start(() => this.stopWhenEmpty());
    this.start(() => this.queue.turns.trim());

    await stopped;
    consumer.signal.removeEventListener('abort', stop);
    // Staying subscribed until now keeps the partitions in hand from going to another worker.
    await Promise.all(this.tasks);
    subscription.destroy();
    if (this.failure) throw this.failure;
  }

  private async receive(delivery: Delivery): Promise<void> {
    const { partition, queued, done } = turnSchema.parse(delivery.event?.metadata);
    // The very turn that is in hand has timed out. It must stay unanswered, in case this worker fails.
    if (this.inHand.get(partition) === delivery.event?.id) return;
    // Whoever has a partition in hand announces its next turn, so a second turn adds nothing.
    if (done >= queued || this.inHand.has(partition)) this.acknowledge(delivery);
    else await this.takeTurn(partition, delivery);
    if (++this.turnsTaken % TRIM_EVERY_TURNS === 0) await this.queue.turns.trim();
  }

  private async takeTurn(partition: string, delivery: Delivery): Promise<void> {
    const backlog = this.queue.backlogOf(partition);
    this.inHand.set(partition, delivery.event?.id);
    const done = await this.limit(() => this.workOn(backlog, delivery));
    // Let go before counting, or an item that comes in between would lose its turn.
    this.inHand.delete(partition);
    if (done === null) return;
    await this.queue.turns.announce([{ partition, ...(await backlog.counts(done)) }]);
    this.acknowledge(delivery);
  }

  /** How many of the backlog's items are done after this turn, or null if the turn will come again. */
  private async workOn(backlog: Backlog, delivery: Delivery): Promise<number | null> {
    const taken = await backlog.take(1);
    if (this.stopping.signal.aborted) return null;
    const [item] = taken.items;
    if (item && delivery.retryCount >= MAX_ATTEMPTS) await this.queue.parked.push(item);
    else if (item && !(await this.attempt(item, delivery))) return null;
    return taken.finish();
  }

  private async attempt(item: WorkItem, delivery: Delivery): Promise<boolean> {
    try {
      await this.consumer.handle(item);
      return true;
    } catch (error) {
      await sleep(FIRST_RETRY_PAUSE_MS * 2 ** delivery.retryCount);
      // On the next turn of the event loop, when the partition is out of hand and can be taken again.
      setImmediate(() => void this.subscription.nack('retry', messageOf(error), delivery).catch(ignore));
      return false;
    }
  }

  /** Not awaited: on a broken subscription the write never ends. A lost one only repeats the turn. */
  private acknowledge(delivery: Delivery): void {
    this.subscription.ack(delivery).catch(ignore);
  }

  private async stopWhenEmpty(): Promise<void> {
    while (!this.stopping.signal.aborted) {
      if (this.inHand.size === 0 && (await this.queue.turns.waiting()) === 0) this.stopping.abort();
      else await sleep(EMPTY_POLL_MS);
    }
  }

  /** Turns that come while stopping are left unanswered, and go to another worker. */
  private start(task: () => Promise<void>): void {
    if (this.stopping.signal.aborted) return;
    const running: Promise<void> = task()
      .catch((error: unknown) => this.fail(error as Error))
      .finally(() => this.tasks.delete(running));
    this.tasks.add(running);
  }

  private dropped(): void {
    if (this.stopping.signal.aborted) return;
    this.fail(this.queue.connection.explain(this.subscription.errored ?? 'the subscription ended'));
  }

  private fail(error: Error): void {
    this.failure ??= error;
    this.stopping.abort();
  }
}
