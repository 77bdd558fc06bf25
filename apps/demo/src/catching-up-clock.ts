import { Clock } from '#kernel';

/** Runs at the real rate, some way in the past. Once it has skipped all of that, it tells the real time. */
export class CatchingUpClock extends Clock {
  constructor(private behindMs: number) {
    super();
  }

  now(): string {
    return new Date(Date.now() - this.behindMs).toISOString();
  }

  skip(milliseconds: number): void {
    this.behindMs -= milliseconds;
  }
}
