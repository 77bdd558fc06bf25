/** Lets a polling loop sleep until this process has news, or it is time to look for another's. */
export class Wakeup {
  /** Read it before looking and pass it to `wait`, so that news in between is not missed. */
  count = 0;
  private readonly sleepers = new Set<() => void>();

  notify(): void {
    this.count++;
    for (const wake of this.sleepers) wake();
  }

  wait(seen: number, timeoutMs: number, signal: AbortSignal): Promise<void> {
    if (seen !== this.count || signal.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', wake);
        this.sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, timeoutMs);
      signal.addEventListener('abort', wake);
      this.sleepers.add(wake);
    });
  }
}
