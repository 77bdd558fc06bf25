import { Injectable } from '@nestjs/common';
import { Directory } from '#directory';
import { Background, EventLog, keepRunning } from '#kernel';
import type { Progress } from '../progress.js';
import { Poller } from './poller.js';
import { Scheduler } from './scheduler.js';
import { Worker } from './worker.js';

const PROGRESS_EVERY_MS = 500;

export interface SweepOptions {
  /** Run every listing, not only those that are due. */
  all?: boolean;
  signal?: AbortSignal;
  /** Counts runs and polls, whichever worker does them. */
  onProgress?: (progress: Progress) => void;
}

export interface SweepResult {
  /** The runs that this process completed. Workers elsewhere may have done others. */
  runs: number;
  /** Work that kept failing, and was set aside. */
  parked: number;
}

/** Does once what the scheduler and the workers do all the time. */
@Injectable()
export class Sweeper {
  constructor(
    private readonly scheduler: Scheduler,
    private readonly poller: Poller,
    private readonly worker: Worker,
    private readonly background: Background,
    private readonly directory: Directory,
    private readonly log: EventLog,
  ) {}

  async sweep({
    all,
    signal = new AbortController().signal,
    onProgress,
  }: SweepOptions = {}): Promise<SweepResult> {
    if (all) {
      await this.worker.forgetLookUps();
      await this.scheduler.requestAll(signal);
      await this.log.queue.replayParked();
    } else {
      await this.scheduler.runTimers(signal);
    }
    await this.poller.queueDue(signal);
    let runs = await this.drain(signal, onProgress);
    // The polls may have asked for runs.
    runs += await this.drain(signal, onProgress);
    await this.background.settle(signal);
    await this.directory.catchUp();
    return { runs, parked: (await this.log.queue.depth()).parked };
  }

  private async drain(signal: AbortSignal, onProgress: SweepOptions['onProgress']): Promise<number> {
    await this.background.catchUp();
    const { waiting } = await this.log.queue.depth();
    if (waiting === 0) return 0;
    const drained = new AbortController();
    const watching = onProgress && this.watch(waiting, onProgress, drained.signal);
    try {
      return await this.worker.drain(signal);
    } finally {
      drained.abort();
      await watching;
    }
  }

  private async watch(
    total: number,
    onProgress: (progress: Progress) => void,
    signal: AbortSignal,
  ): Promise<void> {
    const report = async (): Promise<void> => {
      const { waiting } = await this.log.queue.depth();
      onProgress({ done: Math.max(0, total - waiting), total });
    };
    // The worker meets the same failure of the store, and reports it.
    const onError = (): void => undefined;
    await keepRunning(report, { signal, pauseMs: PROGRESS_EVERY_MS, onError });
    await report().catch(onError);
  }
}
