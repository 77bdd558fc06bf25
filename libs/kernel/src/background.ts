import { messageOf } from './errors.js';
import { keepRunning } from './keep-running.js';
import type { EventLog } from './log/event-log.js';
import type { Logger } from './logger.js';
import { catchUpReactor, type Reactor, runReactor } from './reactor.js';

/** Work that comes round, such as raising the deadlines that have passed. Several workers may run it at once. */
export interface Job {
  name: string;
  /** The pause between one run and the next. */
  pauseMs: number;
  run(signal: AbortSignal): Promise<void>;
  /** Set for a job that runs until told to stop, or that only a long-lived worker should do. `settle` skips it. */
  workerOnly?: boolean;
}

/** What a worker does with nobody watching. Features add to it as they start. */
export class Background {
  private readonly reactors: Reactor[] = [];
  private readonly jobs: Job[] = [];
  private readonly webJobs: Job[] = [];

  constructor(
    private readonly log: EventLog,
    private readonly logger: Logger,
  ) {}

  addReactor(reactor: Reactor): void {
    this.reactors.push(reactor);
  }

  addJob(job: Job): void {
    this.jobs.push(job);
  }

  /** For the little that a node which only serves pages must do to keep them true. */
  addWebJob(job: Job): void {
    this.webJobs.push(job);
  }

  /** Keeps a worker's reactors and jobs going, through any failure. Resolves when all has stopped after `signal`. */
  async run(signal: AbortSignal): Promise<void> {
    await Promise.all([
      ...this.reactors.map((reactor) => runReactor(this.log, reactor, this.logger, signal)),
      ...this.jobs.map((job) => this.runJob(job, signal)),
    ]);
  }

  /** Likewise, a web node's jobs. */
  async runWebJobs(signal: AbortSignal): Promise<void> {
    await Promise.all(this.webJobs.map((job) => this.runJob(job, signal)));
  }

  /** Does once, in turn, what a worker would have done by now. For cron and for simulations. */
  async settle(signal: AbortSignal = new AbortController().signal): Promise<void> {
    await this.catchUp();
    for (const job of this.jobs.filter(({ workerOnly }) => workerOnly !== true)) {
      await job.run(signal);
      await this.catchUp();
    }
  }

  /** Lets every reactor see all that has happened. */
  async catchUp(): Promise<void> {
    for (const reactor of this.reactors) await catchUpReactor(this.log, reactor);
  }

  private runJob(job: Job, signal: AbortSignal): Promise<void> {
    return keepRunning(() => job.run(signal), {
      signal,
      pauseMs: job.pauseMs,
      onError: (error) =>
        this.logger.warn({ job: job.name, cause: messageOf(error) }, 'A job failed and will run again'),
    });
  }
}
