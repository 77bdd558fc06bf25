import { messageOf } from './errors.js';
import { keepRunning } from './keep-running.js';
import { type EventLog, type LogQuery, type Page, pagesOf, type RecordedEvent } from './log/event-log.js';
import type { Logger } from './logger.js';

/** Turns events into further work. It sees each event at least once, in any process, so it must be idempotent. */
export interface Reactor {
  name: string;
  categories: readonly string[];
  react(events: readonly RecordedEvent[]): Promise<void>;
}

/** Lets a reactor see everything up to the head. */
export async function catchUpReactor(log: EventLog, reactor: Reactor): Promise<void> {
  await feed(log, reactor, (query) => pagesOf(log, query));
}

/** Follows the log until `signal`, going back to the reactor's bookmark after any failure. */
export function runReactor(
  log: EventLog,
  reactor: Reactor,
  logger: Logger,
  signal: AbortSignal,
): Promise<void> {
  return keepRunning(() => feed(log, reactor, (query) => log.subscribe(query, signal)), {
    signal,
    pauseMs: 100,
    onError: (error) =>
      logger.warn({ reactor: reactor.name, cause: messageOf(error) }, 'A reactor failed and will resume'),
  });
}

async function feed(
  log: EventLog,
  reactor: Reactor,
  read: (query: LogQuery) => AsyncIterable<Page>,
): Promise<void> {
  const bookmark = `reactor/${reactor.name}`;
  const after = await log.bookmarks.get(bookmark);
  let hasArrived = false;
  for await (const { events, position, caughtUp } of read({ after, categories: reactor.categories })) {
    // An empty page is saved only on arriving at the head: each save can itself move the head, for ever.
    const isWorthSaving = events.length > 0 || (caughtUp && !hasArrived && position !== after);
    hasArrived ||= caughtUp;
    if (events.length > 0) await reactor.react(events);
    if (isWorthSaving && position !== null) await log.bookmarks.set(bookmark, position);
  }
}
