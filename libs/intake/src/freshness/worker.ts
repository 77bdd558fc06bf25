import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { EventLog, Logger, messageOf, MINUTE, RawSettings, Streams, type WorkItem } from '#kernel';
import { Network } from '#net';
import { listingStream, PerformCheckRun } from '#verification';
import { intakeSettingsSchema } from '../settings.js';
import { Poller } from './poller.js';
import { type RunWork, type Work, workSchema } from './work.js';

/** No worker answers from a look-up older than this time (epoch ms). */
const FRESH_SINCE_BOOKMARK = 'workers/fresh-since';
const SHARED_FOR = 10 * MINUTE;
/** A run sits out a shorter rate limit by itself. */
const LONG_PAUSE = MINUTE;
/** With fewer requests than this for each run in hand, a quota would be spent before any run had ended. */
const QUOTA_PER_RUN = 10;

/** Does the runs and polls on the queue, beside any number of other workers. */
@Injectable()
export class Worker {
  private readonly concurrency: number;

  constructor(
    private readonly commands: CommandBus,
    private readonly streams: Streams,
    private readonly log: EventLog,
    private readonly network: Network,
    private readonly poller: Poller,
    private readonly logger: Logger,
    settings: RawSettings,
  ) {
    this.concurrency = settings.parse(intakeSettingsSchema).SELLO_CONCURRENCY;
  }

  /** Works until `signal` or a long rate limit. It waits one out empty-handed, so that no sweep waits for it. */
  async work(signal: AbortSignal): Promise<void> {
    await this.network.whenUnpaused(signal);
    const paused = new AbortController();
    await this.log.queue.consume({
      concurrency: this.runsAtOnce(),
      signal: AbortSignal.any([signal, paused.signal]),
      handle: async (item) => {
        await this.handle(item);
        if ((this.network.pausedUntil ?? 0) > Date.now() + LONG_PAUSE) paused.abort();
      },
    });
  }

  /** Works until the queue is empty, and gives the number of its runs. A long rate limit leaves them inconclusive. */
  async drain(signal: AbortSignal): Promise<number> {
    let runs = 0;
    await this.log.queue.consume({
      concurrency: this.runsAtOnce(),
      signal,
      untilEmpty: true,
      handle: async (item) => {
        if (await this.handle(item)) runs++;
      },
    });
    return runs;
  }

  /** Makes every worker ask its sources again, even for runs that were queued before now. */
  forgetLookUps(): Promise<void> {
    return this.log.bookmarks.set(FRESH_SINCE_BOOKMARK, String(Date.now()));
  }

  /** True if it completed a run. */
  private async handle({ id, payload }: WorkItem): Promise<boolean> {
    const work = workSchema.safeParse(payload).data;
    try {
      if (!work) throw new TypeError('This version of Sello does not know this kind of work');
      if (work.type === 'run') return await this.run(work);
      await this.poller.poll(work.name, await this.freshSince(work));
    } catch (error) {
      const correlationId = work?.type === 'run' ? work.correlationId : undefined;
      this.logger.error(
        { work: id, server: work?.name, correlationId, cause: messageOf(error) },
        'Work failed',
      );
      // A poll comes round again tomorrow. Parked, it would block that one.
      if (work?.type !== 'poll') throw error;
    }
    return false;
  }

  private async run(work: RunWork): Promise<boolean> {
    const { name, runId, correlationId, causationId } = work;
    const cause = { actor: 'system', correlationId, causationId };
    if (await this.commands.execute(new PerformCheckRun(name, runId, await this.freshSince(work), cause)))
      return true;
    // A request is replaced after a day. Its successor takes its turn, or a longer queue would never complete a run.
    const { request } = (await this.streams.load(listingStream, name)).standing;
    if (request === null) return false;
    return this.commands.execute(new PerformCheckRun(name, request.runId, Date.now(), cause));
  }

  /** Work that waited together shares look-ups, but none from before it was asked for. */
  private async freshSince({ queuedAt }: Work): Promise<number> {
    const forgotten = Number(await this.log.bookmarks.get(FRESH_SINCE_BOOKMARK));
    return Math.max(queuedAt, forgotten, Date.now() - SHARED_FOR);
  }

  private runsAtOnce(): number {
    const affordable = this.network.upstreams.map(({ quota }) => (quota?.limit ?? Infinity) / QUOTA_PER_RUN);
    return Math.max(1, Math.floor(Math.min(this.concurrency, ...affordable)));
  }
}
