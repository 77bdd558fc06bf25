export interface WorkItem {
  /** Enqueuing an id that is still waiting adds nothing, where the store can tell. */
  id: string;
  /** Items of one partition are handled one at a time, by one worker. */
  partition: string;
  payload: unknown;
}

export interface Consumer {
  /** How many items, each of another partition, this worker handles at once. */
  concurrency: number;
  /** Called at least once for each item. If it keeps throwing, the item is parked. */
  handle(item: WorkItem): Promise<void>;
  /** Stops taking items. Those in hand are finished. */
  signal: AbortSignal;
  /** Also stop when no item is waiting or in any worker's hands. */
  untilEmpty?: boolean;
}

export interface QueueDepth {
  /** Waiting or in hand. */
  waiting: number;
  parked: number;
}

/** Work shared between competing workers. What a dead worker held goes to another. */
export interface WorkQueue {
  enqueue(items: readonly WorkItem[]): Promise<void>;
  /** Resolves when the consumer has stopped. Rejects if the store fails: consume again. */
  consume(consumer: Consumer): Promise<void>;
  depth(): Promise<QueueDepth>;
  replayParked(): Promise<void>;
}
