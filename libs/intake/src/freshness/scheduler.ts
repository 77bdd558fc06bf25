import { Injectable } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { Directory } from '#directory';
import { Clock, ConflictError, later, Logger, messageOf, MINUTE, UnavailableError } from '#kernel';
import { RequestCheckRun, RunTimers } from '#verification';
import { listedNames } from '../listed-names.js';
import { sideBySide } from '../side-by-side.js';

const PAGE_SIZE = 500;
const REST_AFTER_FAILURE = 5 * MINUTE;

/** Asks for runs. It keeps no timetable: what is due follows from each listing's events. */
@Injectable()
export class Scheduler {
  /** Listings that threw, and when to try them again. */
  private readonly resting = new Map<string, string>();

  constructor(
    private readonly commands: CommandBus,
    private readonly directory: Directory,
    private readonly clock: Clock,
    private readonly logger: Logger,
  ) {}

  /** Records the runs, lapses and expiries that have fallen due. */
  async runTimers(signal?: AbortSignal): Promise<void> {
    await this.directory.catchUp();
    const now = this.clock.now();
    for (const [name, until] of this.resting) if (until <= now) this.resting.delete(name);
    await sideBySide(
      this.due(now),
      (name) => this.alone(name, this.commands.execute(new RunTimers(name))),
      signal,
    );
  }

  /** Asks for a run of every listing, due or not. */
  async requestAll(signal?: AbortSignal): Promise<void> {
    await this.directory.catchUp();
    await sideBySide(listedNames(this.directory), (name) => this.alone(name, this.request(name)), signal);
  }

  private *due(now: string): Generator<string> {
    const { directory } = this;
    for (
      let page = directory.due(now, PAGE_SIZE);
      page.length > 0;
      page = directory.due(now, PAGE_SIZE, page.at(-1))
    )
      yield* page.map(({ name }) => name).filter((name) => !this.resting.has(name));
  }

  private async request(name: string): Promise<void> {
    try {
      await this.commands.execute(new RequestCheckRun(name, { trigger: 'sweep' }, { actor: 'operator' }));
    } catch (error) {
      // It was removed a moment ago, or another writer is busy with it.
      if (!(error instanceof ConflictError)) throw error;
    }
  }

  /** One listing's failure holds up no other. A store that is down is everyone's. */
  private async alone(name: string, work: Promise<void>): Promise<void> {
    try {
      await work;
    } catch (error) {
      if (error instanceof UnavailableError) throw error;
      this.resting.set(name, later(this.clock.now(), REST_AFTER_FAILURE));
      this.logger.error({ server: name, cause: messageOf(error) }, 'A listing could not be scheduled');
    }
  }
}
