import {
  ErrorType,
  type EventData,
  type PersistentSubscriptionToStream,
  persistentSubscriptionToStreamSettingsFromDefaults,
  PINNED,
  START,
} from '@eventstore/db-client';
import { z } from 'zod';
import { type Connection, isType, ON_LEADER } from '../connection/connection.js';
import { binaryData, type RawStreams } from '../connection/raw-streams.js';
import { openSubscription } from '../connection/subscription.js';
import type { Names } from '../names.js';
import type { Counts } from './backlog.js';

export const turnSchema = z.object({ partition: z.string(), queued: z.int(), done: z.int() });

/** Tells a worker to handle the next item of a partition, unless its counts show that none is left. */
export type Turn = z.infer<typeof turnSchema>;

const GROUP_SETTINGS = persistentSubscriptionToStreamSettingsFromDefaults({
  startFrom: START,
  consumerStrategyName: PINNED,
  // Only for a worker that hangs. What a dead one held goes to another as soon as its connection drops.
  messageTimeout: 30 * 60_000,
  // Workers park the failing item. The server would park the turn, and the whole partition with it.
  maxRetryCount: 2 ** 31 - 1,
  checkPointLowerBound: 1,
  // The server looks this far past the turns of a busy worker to find some for an idle one.
  historyBufferSize: 5000,
  readBatchSize: 200,
});

const TURNS_PER_APPEND = 200;

/**
 * The stream that the workers' persistent subscription reads. A turn is a link into a partition's
 * backlog, which is what `Pinned` hashes. Subscribing to the backlogs themselves would let one slow
 * partition fill a worker's buffer and hold up the rest.
 */
export class Turns {
  private readonly counts = new Map<string, Counts>();
  private nextRevision = 0;

  constructor(
    private readonly connection: Connection,
    private readonly streams: RawStreams,
    private readonly names: Names,
  ) {}

  async announce(turns: readonly Turn[]): Promise<void> {
    for (let start = 0; start < turns.length; start += TURNS_PER_APPEND) {
      const links = turns.slice(start, start + TURNS_PER_APPEND).map((turn) => this.linkFor(turn));
      await this.streams.appendAtLeastOnce(this.names.turns, links);
    }
  }

  /** Joins the workers' group, making it if need be. */
  async subscribe(bufferSize: number): Promise<PersistentSubscriptionToStream> {
    const { turns, group } = this.names;
    await this.connection.call(async (client) => {
      try {
        await client.createPersistentSubscriptionToStream(turns, group, GROUP_SETTINGS, ON_LEADER);
      } catch (error) {
        if (!isType(error, ErrorType.PERSISTENT_SUBSCRIPTION_EXISTS)) throw error;
      }
    });
    return openSubscription(this.connection, 'confirmation', (client) =>
      client.subscribeToPersistentSubscriptionToStream(turns, group, { ...ON_LEADER, bufferSize }),
    );
  }

  /** Items waiting or in hand. Every partition that has any has a turn that is not yet trimmed. */
  async waiting(): Promise<number> {
    const events = await this.streams.read(this.names.turns, this.nextRevision);
    for (const { revision, metadata } of events) {
      if (revision < this.nextRevision) continue;
      // Turns were trimmed before we read them, so what we remember is out of date.
      if (revision > this.nextRevision) this.counts.clear();
      this.nextRevision = Number(revision) + 1;
      this.remember(turnSchema.parse(metadata));
    }
    let waiting = 0;
    for (const { queued, done } of this.counts.values()) waiting += queued - done;
    return waiting;
  }

  /** Drops the turns that the group has put behind its checkpoint. */
  async trim(): Promise<void> {
    const { turns, group } = this.names;
    const { stats } = await this.connection.call((client) =>
      client.getPersistentSubscriptionToStreamInfo(turns, group, ON_LEADER),
    );
    await this.streams.truncate(turns, Number(stats.lastCheckpointedEventRevision ?? 0));
  }

  /** Writers race, so the latest turn need not have the latest counts. */
  private remember({ partition, queued, done }: Turn): void {
    const known = this.counts.get(partition) ?? { queued, done };
    this.counts.set(partition, { queued: Math.max(known.queued, queued), done: Math.max(known.done, done) });
  }

  private linkFor(turn: Turn): EventData {
    const revision = Math.min(turn.done, turn.queued - 1);
    return binaryData('$>', Buffer.from(`${revision}@${this.names.backlog}${turn.partition}`), turn);
  }
}
