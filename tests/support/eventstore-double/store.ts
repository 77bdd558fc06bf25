import { EventEmitter } from 'node:events';

export interface ProposedEvent {
  id: string;
  type: string;
  contentType: string;
  data: Uint8Array;
  metadata: Uint8Array;
}

export interface StoredEvent extends ProposedEvent {
  stream: string;
  revision: number;
  position: bigint;
}

/** Starts just short of 2^32, so that positions soon need one more digit. */
const FIRST_POSITION = 2n ** 32n - 2000n;
const RECORD_OVERHEAD = 97;

/** What the server would have on disk. It emits `appended` with each new event. */
export class Store extends EventEmitter {
  all: StoredEvent[] = [];
  private readonly streams = new Map<string, StoredEvent[]>();
  private nextPosition = FIRST_POSITION;

  constructor() {
    super();
    this.setMaxListeners(0);
  }

  /** False for a wrong revision. A repeat, known by its ids at the expected place, succeeds and adds nothing. */
  append(stream: string, expected: number | 'any', events: ProposedEvent[]): boolean {
    const stored = this.streams.get(stream) ?? [];
    const current = this.lastRevision(stream);
    if (expected !== 'any' && expected !== current) {
      const found = (id, index) =>
        stored.some((old) => old.revision === expected + 1 + index && old.id === id);
      return events.length > 0 && events.map(({ id }) => id).every(found);
    }
    const added = events.map((event, index) => {
      this.nextPosition += BigInt(event.data.length + RECORD_OVERHEAD);
      return { ...event, stream, revision: current + 1 + index, position: this.nextPosition };
    });
    if (added.length > 0) this.streams.set(stream, [...stored, ...added]);
    this.all.push(...added);
    for (const event of added) this.emit('appended', event);
    return true;
  }

  lastRevision(stream: string): number {
    return this.streams.get(stream)?.at(-1)?.revision ?? -1;
  }

  /** The events that the stream's metadata leaves visible. `all` keeps the others until a scavenge. */
  visible(stream: string): StoredEvent[] {
    const metadata = this.streams.get(`$$${stream}`)?.at(-1);
    const { $tb = 0, $maxCount = Infinity } = metadata
      ? JSON.parse(Buffer.from(metadata.data).toString())
      : {};
    const first = Math.max($tb, this.lastRevision(stream) + 1 - $maxCount);
    return (this.streams.get(stream) ?? []).filter(({ revision }) => revision >= first);
  }

  /** Removes hidden events and old metadata, but never the last event of a stream. */
  scavenge(): void {
    for (const [stream, events] of this.streams) {
      const visible = stream.startsWith('$$') ? [] : this.visible(stream);
      this.streams.set(stream, visible.length > 0 ? visible : events.slice(-1));
    }
    const kept = new Set([...this.streams.values()].flat());
    this.all = this.all.filter((event) => kept.has(event));
  }
}
