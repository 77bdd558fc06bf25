import { setTimeout as sleep } from 'node:timers/promises';

/** Waits, but no longer than the signal allows. It never rejects. */
export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  if (milliseconds > 0) await sleep(milliseconds, undefined, { signal }).catch(() => undefined);
}
