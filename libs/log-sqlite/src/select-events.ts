import type { Position, RecordedEvent } from '#kernel';
import type { Database } from '#kernel/sqlite';

interface EventRow {
  position: number;
  envelope: string;
}

export function headOf(db: Database): number {
  return db.get<{ head: number | null }>('SELECT max(position) AS head FROM events')?.head ?? 0;
}

export function selectStream(db: Database, stream: string, from: number, limit: number): RecordedEvent[] {
  const sql =
    'SELECT position, envelope FROM events WHERE stream = ? AND revision >= ? ORDER BY revision LIMIT ?';
  return db.all<EventRow>(sql, stream, from, limit).map(recorded);
}

/** The first events after row `from` and up to row `until`, in log order. */
export function selectRange(
  db: Database,
  from: number,
  until: number,
  limit: number,
  categories?: readonly string[],
): RecordedEvent[] {
  const filter = categories
    ? `AND (${[...categories.map(() => 'stream GLOB ?'), 'false'].join(' OR ')})`
    : '';
  const sql = `SELECT position, envelope FROM events NOT INDEXED WHERE position > ? AND position <= ? ${filter} ORDER BY position LIMIT ?`;
  const patterns = (categories ?? []).map((category) => `${category}-*`);
  return db.all<EventRow>(sql, from, until, ...patterns, limit).map(recorded);
}

export function positionOf(row: number): Position {
  return String(row).padStart(16, '0');
}

function recorded(row: EventRow): RecordedEvent {
  const event = JSON.parse(row.envelope) as RecordedEvent;
  event.position = positionOf(row.position);
  return event;
}
