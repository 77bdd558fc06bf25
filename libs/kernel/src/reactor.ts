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
  for await (const { events, position } of read({ after, categories: reactor.categories })) {
    // Saving an empty page's position would itself move the log's head, for ever.
    if (events.length === 0 || position === null) continue;
    await reactor.react(events);
    await log.bookmarks.set(bookmark, position);
  }
}
