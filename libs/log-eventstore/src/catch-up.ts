import {
  type Position as ServerPosition,
  type ResolvedEvent,
  START,
  streamNameFilter,
} from '@eventstore/db-client';
import type { Position } from '#kernel';
import { type Connection, ON_LEADER } from './connection/connection.js';
import type { RawEvent } from './connection/raw-streams.js';
import { openSubscription, type Subscription } from './connection/subscription.js';
import { decodePosition, encodePosition, positionOf } from './position.js';

export interface Scan {
  prefixes: string[];
  after: Position | null;
  pageSize: number;
}

export interface RawPage {
  events: RawEvent[];
  position: Position | null;
  caughtUp: boolean;
}

type Message = ResolvedEvent & { checkpoint?: ServerPosition; live?: boolean };

/** The server reports its progress after this many events, matching or not. */
const SEARCH_WINDOW = 256;
/** How many messages may pile up while a page is being used. They make the next page. */
const READ_AHEAD = 256;

/**
 * Pages of the streams with some prefixes, stored and then new. Plain reads use it too: the client
 * can filter only a subscription, and an unfiltered read would fetch every evidence body on the way.
 */
export async function* follow(
  connection: Connection,
  scan: Scan,
  signal?: AbortSignal,
): AsyncGenerator<RawPage> {
  const subscription = await subscribe(connection, scan);
  const stop = (): void => void subscription.destroy();
  signal?.addEventListener('abort', stop);
  try {
    if (!signal?.aborted) yield* paged(connection, subscription, scan);
  } catch (error) {
    if (!signal?.aborted) throw connection.explain(error);
  } finally {
    signal?.removeEventListener('abort', stop);
    stop();
  }
}

/** The first page, which is either full or `caughtUp`. */
export async function firstPage(connection: Connection, scan: Scan): Promise<RawPage> {
  for await (const page of follow(connection, scan)) return page;
  throw connection.explain(new Error('the server ended a read early'));
}

function subscribe(connection: Connection, { prefixes, after }: Scan): Promise<Subscription> {
  const fromPosition = after === null ? START : decodePosition(after);
  // A follower confirms the subscription before it refuses it, so wait for the first message.
  return openSubscription(connection, 'readable', (client) => {
    const filter = streamNameFilter({
      prefixes,
      maxSearchWindow: SEARCH_WINDOW,
      checkpointReached: (_, checkpoint) => void subscription.push({ checkpoint }),
    });
    const subscription: Subscription = client.subscribeToAll(
      { ...ON_LEADER, fromPosition, filter },
      { highWaterMark: READ_AHEAD },
    );
    // Notices overtake the events that are still buffered, unless they join the same queue.
    subscription.on('caughtUp', () => subscription.push({ live: true }));
    subscription.on('fellBehind', () => subscription.push({ live: false }));
    return subscription;
  });
}

async function* paged(
  connection: Connection,
  subscription: Subscription,
  { after, pageSize }: Scan,
): AsyncGenerator<RawPage> {
  const messages: AsyncIterator<Message> = subscription[Symbol.asyncIterator]();
  let events: RawEvent[] = [];
  let position = after;
  let live = false;
  for (;;) {
    // At the head, silence is normal, and the client's keep-alive pings find a dead server.
    const mayWait: boolean = live || subscription.readableLength > 0;
    const next = await (mayWait ? messages.next() : connection.attempt(() => messages.next()));
    if (next.done) return;
    const message: Message = next.value;
    live = message.live ?? live;
    if (message.checkpoint) position = encodePosition(message.checkpoint);
    if (message.event) {
      events.push(message.event);
      position = positionOf(message.event);
    }
    const caughtUp = message.live === true || (live && subscription.readableLength === 0);
    if (caughtUp || events.length >= pageSize) {
      yield { events, position, caughtUp };
      events = [];
    }
  }
}
