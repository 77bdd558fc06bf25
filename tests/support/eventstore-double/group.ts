import type { Store, StoredEvent } from './store.js';

export interface Member {
  bufferSize: number;
  send(event: StoredEvent, retryCount: number): void;
}

interface Message {
  event: StoredEvent;
  retryCount: number;
  holder?: Member;
}

/** A persistent subscription to one stream of links, with the Pinned strategy. */
export class Group {
  checkpoint: number | undefined;
  private unanswered: Message[] = [];
  private readonly members = new Set<Member>();
  private readonly pins = new Map<string, Member>();

  constructor(
    private readonly store: Store,
    private readonly stream: string,
  ) {
    this.rewind();
    store.on('appended', (event: StoredEvent) => {
      if (event.stream !== stream) return;
      this.unanswered.push({ event, retryCount: 0 });
      this.deal();
    });
  }

  /** A restart forgets every acknowledgement beyond the checkpoint. */
  rewind(): void {
    const events = this.store
      .visible(this.stream)
      .filter(({ revision }) => revision > (this.checkpoint ?? -1));
    this.unanswered = events.map((event) => ({ event, retryCount: 0 }));
    this.members.clear();
    this.pins.clear();
  }

  /** A newcomer takes a share of the pins, those without a message in flight first. */
  join(member: Member): void {
    this.members.add(member);
    const busy = new Set(this.unanswered.filter(({ holder }) => holder).map(({ event }) => sourceOf(event)));
    const sources = [...this.pins.keys()].sort((a, b) => Number(busy.has(a)) - Number(busy.has(b)));
    for (const source of sources.slice(0, sources.length / this.members.size)) this.pins.set(source, member);
    this.deal();
  }

  leave(member: Member): void {
    this.members.delete(member);
    for (const [source, pinned] of this.pins) if (pinned === member) this.pins.delete(source);
    this.retry(({ holder }) => holder === member);
  }

  acknowledge(ids: string[]): void {
    this.unanswered = this.unanswered.filter(({ event }) => !ids.includes(event.id));
    const settled = (this.unanswered[0]?.event.revision ?? this.store.lastRevision(this.stream) + 1) - 1;
    if (settled >= 0) this.checkpoint = settled;
    this.deal();
  }

  retry(which: (message: Message) => boolean): void {
    for (const message of this.unanswered.filter((message) => message.holder && which(message))) {
      message.holder = undefined;
      message.retryCount++;
    }
    this.deal();
  }

  private deal(): void {
    const free = new Map([...this.members].map((member) => [member, member.bufferSize]));
    for (const { holder } of this.unanswered) if (holder) free.set(holder, free.get(holder) - 1);
    for (const message of this.unanswered) {
      if (![...free.values()].some((slots) => slots > 0)) return;
      const member = message.holder ? undefined : this.pinned(sourceOf(message.event));
      if (!member || free.get(member) === 0) continue;
      free.set(member, free.get(member) - 1);
      message.holder = member;
      member.send(message.event, message.retryCount);
    }
  }

  private pinned(source: string): Member {
    if (!this.pins.has(source)) {
      const load = (member) => [...this.pins.values()].filter((pinned) => pinned === member).length;
      this.pins.set(source, [...this.members].sort((a, b) => load(a) - load(b))[0]);
    }
    return this.pins.get(source);
  }
}

function sourceOf(link: StoredEvent): string {
  return Buffer.from(link.data).toString().replace(/^\d+@/, '');
}
