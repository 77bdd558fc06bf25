import { type Clock, type EventLog, HOUR, type Job, type Logger, messageOf, MINUTE } from '#kernel';
import type { Syncer } from './syncer.js';

const RETRY_AFTER = 5 * MINUTE;
const LOOK_EVERY_MS = 2000;

/** Syncs as the process starts, then every hour. The workers share one timetable, so they do not each sync. */
export function hourlySync(syncer: Syncer, { bookmarks }: EventLog, clock: Clock, logger: Logger): Job {
  const bookmark = `${syncer.bookmark}/next`;
  const now = (): number => Date.parse(clock.now());
  let hasRun = false;

  async function isDue(): Promise<boolean> {
    const wait = Number(await bookmarks.get(bookmark)) - now();
    // A longer wait than we ever set comes from a clock that jumped.
    return !hasRun || wait <= 0 || wait > 2 * HOUR;
  }

  async function run(signal: AbortSignal): Promise<void> {
    if (!(await isDue())) return;
    await bookmarks.set(bookmark, String(now() + HOUR));
    hasRun = true;
    try {
      const { rejected, ...counts } = await syncer.sync({ signal });
      for (const row of rejected) logger.warn(row, 'A registry row was rejected');
      logger.info({ ...counts, rejected: rejected.length }, 'Synced with the registry');
    } catch (error) {
      logger.warn({ cause: messageOf(error) }, 'The sync stopped, and will go on in five minutes');
      await bookmarks.set(bookmark, String(now() + RETRY_AFTER));
    }
  }

  return { name: 'sync', pauseMs: LOOK_EVERY_MS, workerOnly: true, run };
}
