import type { RecordedEvent } from '#kernel';
import type { Database } from '#kernel/sqlite';
import { positionOf, selectRange } from './select-events.js';

/** How many of the newest events are kept. */
export const TAIL_LENGTH = 500;

/** The log's newest events, read and parsed once for all the subscribers that follow its head. */
export class Tail {
  /** It holds every event after row `from`, up to row `until`. */
  private from = 0;
  private until = 0;
  private events: RecordedEvent[] = [];

  /** The events after row `from`, which is at most `TAIL_LENGTH` rows behind `head`. */
  read(db: Database, from: number, head: number): RecordedEvent[] {
    if (from < this.from || from > this.until) {
      this.from = this.until = from;
      this.events = [];
    }
    if (this.until < head) {
      this.from = Math.max(this.from, head - TAIL_LENGTH);
      this.events = [...this.after(this.from), ...selectRange(db, this.until, head, TAIL_LENGTH)];
      this.until = head;
    }
    return this.after(from);
  }

  private after(row: number): RecordedEvent[] {
    const position = positionOf(row);
    return this.events.filter((event) => event.position > position);
  }
}
