import { isInCategories, type LogQuery, type Page, type Position } from '#kernel';

type Subscribe = (query: LogQuery, signal: AbortSignal) => AsyncGenerator<Page>;

/** A subscriber who leaves more events than this unread goes back to a subscription of their own. */
const MAX_UNREAD = 2000;

/**
 * Gives the subscribers at the head of the log one subscription between them. A process has about ten, and decoding
 * every event for each costs more than the runs do. Each catches up alone first, with the server filtering for it.
 */
export class SharedHead {
  private feed: Feed | undefined;

  constructor(private readonly subscribeAlone: Subscribe) {}

  async *subscribe({ after, categories }: LogQuery, signal: AbortSignal): AsyncGenerator<Page> {
    for (;;) {
      let member: Member | undefined;
      try {
        for await (const page of this.subscribeAlone({ after, categories }, signal)) {
          yield page;
          after = page.position;
          if (page.caughtUp) member = this.join({ after, categories }, signal);
          if (member) break;
        }
        if (!member) return;
        for (let page = await member.next(); page; page = await member.next()) {
          yield page;
          after = page.position;
        }
        if (!member.fellBehind) return;
      } finally {
        member?.leave();
      }
    }
  }

  /** Nobody can join a feed that has already passed them. */
  private join(query: LogQuery, signal: AbortSignal): Member | undefined {
    if (!this.feed?.isOpen) this.feed = new Feed(this.subscribeAlone, query.after);
    return isAfter(this.feed.position, query.after) ? undefined : new Member(this.feed, query, signal);
  }
}

/** The shared subscription. It reads on only when some member has nothing left, and ends with its last member. */
class Feed {
  readonly members = new Set<Member>();
  failure: Error | undefined;
  private readonly closing = new AbortController();
  private readonly pages: AsyncGenerator<Page>;
  private isReading = false;

  constructor(
    subscribe: Subscribe,
    public position: Position | null,
  ) {
    this.pages = subscribe({ after: position }, this.closing.signal);
  }

  get isOpen(): boolean {
    return !this.closing.signal.aborted;
  }

  async readOn(): Promise<void> {
    if (this.isReading) return;
    this.isReading = true;
    const next = await this.pages.next().catch((error: unknown) => void (this.failure = error as Error));
    this.isReading = false;
    if (!next || next.done) {
      this.close();
      return;
    }
    this.position = next.value.position;
    for (const member of this.members) member.receive(next.value);
  }

  close(): void {
    this.closing.abort();
    for (const member of this.members) member.wake();
  }
}

class Member {
  fellBehind = false;
  private unread: Page | undefined;
  private resume: (() => void) | undefined;

  constructor(
    private readonly feed: Feed,
    private readonly query: LogQuery,
    private readonly signal: AbortSignal,
  ) {
    feed.members.add(this);
    signal.addEventListener('abort', this.wake);
  }

  readonly wake = (): void => this.resume?.();

  /** Null once there is nothing more to be had from the feed. */
  async next(): Promise<Page | null> {
    while (!this.signal.aborted) {
      const page = this.unread;
      this.unread = undefined;
      if (page) return page;
      if (this.fellBehind) break;
      if (this.feed.failure) throw this.feed.failure;
      if (!this.feed.isOpen) break;
      void this.feed.readOn();
      await new Promise<void>((resolve) => (this.resume = resolve));
    }
    return null;
  }

  /** The feed can be behind a member who has just joined it. */
  receive({ events, position, caughtUp }: Page): void {
    const { after, categories } = this.query;
    const own = events.filter(
      (event) => isAfter(event.position, after) && isInCategories(event.stream, categories),
    );
    const unread = [...(this.unread?.events ?? []), ...own];
    this.fellBehind = unread.length > MAX_UNREAD;
    this.unread = {
      events: unread,
      position: isAfter(position, after) ? position : after,
      caughtUp: caughtUp && !this.fellBehind,
    };
    if (this.fellBehind) this.leave();
    this.wake();
  }

  leave(): void {
    this.signal.removeEventListener('abort', this.wake);
    this.feed.members.delete(this);
    if (this.feed.members.size === 0) this.feed.close();
  }
}

function isAfter(position: Position | null, other: Position | null): boolean {
  return (position ?? '') > (other ?? '');
}
