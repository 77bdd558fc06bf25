import type { Failure, Result } from '../result.js';

/** More URLs than one listing asks about, so that one listing's trouble is not taken for the upstream's. */
const SILENT_URLS = 8;
const TRIAL_EVERY_MS = 2000;

/** Spares callers the wait for an upstream that answers nothing at all. Any reply, a 500 too, shows it alive. */
export class Breaker {
  private readonly silentUrls = new Set<string>();
  private failure: Failure | null = null;
  private nextTrial = 0;

  get open(): boolean {
    return this.failure !== null;
  }

  /** The failure to give at once, or null if a request may go ahead. */
  refusal(now: number): Failure | null {
    return now < this.nextTrial ? this.failure : null;
  }

  /** Like `refusal`, for a request about to be sent: while the upstream is silent, it becomes the one trial. */
  admit(now: number): Failure | null {
    const refusal = this.refusal(now);
    if (this.open && refusal === null) this.nextTrial = now + TRIAL_EVERY_MS;
    return refusal;
  }

  observe(url: string, result: Result, now: number): void {
    if (result.ok || result.head) {
      this.silentUrls.clear();
      this.failure = null;
    } else if (this.failure === null && (result.kind === 'connect' || result.kind === 'timeout')) {
      this.silentUrls.add(url);
      if (this.silentUrls.size < SILENT_URLS) return;
      this.failure = result;
      this.nextTrial = now + TRIAL_EVERY_MS;
    }
  }
}
