import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Directory } from '#directory';
import { Clock, EventLog, type QueueDepth } from '#kernel';
import { ReadModels } from '#kernel/sqlite';
import { Network } from '#net';
import { Desk } from '#support';

/** What the gauges read during one scrape. */
export interface Reading {
  now: string;
  /** Null if the store did not answer. */
  queue: QueueDepth | null;
  directory: Directory;
  desk: Desk;
  readModels: ReadModels;
  network: Network;
}

/** Well within Prometheus's usual ten seconds for a scrape. */
const STORE_PATIENCE_MS = 2500;

@Injectable()
export class Readings {
  private asking?: Promise<QueueDepth | null>;

  constructor(
    private readonly log: EventLog,
    private readonly clock: Clock,
    private readonly directory: Directory,
    private readonly desk: Desk,
    private readonly readModels: ReadModels,
    private readonly network: Network,
  ) {}

  async take(): Promise<Reading> {
    const { directory, desk, readModels, network } = this;
    const queue = await Promise.race([this.askStore(), sleep(STORE_PATIENCE_MS, null, { ref: false })]);
    return { now: this.clock.now(), queue, directory, desk, readModels, network };
  }

  /** One question at a time, however slow the store is. */
  private askStore(): Promise<QueueDepth | null> {
    return (this.asking ??= this.log.queue
      .depth()
      .catch(() => null)
      .finally(() => (this.asking = undefined)));
  }
}
