import type { Position, RecordedEvent } from '#kernel';
import type { Database } from '#kernel/sqlite';

interface EventRow {
  position: number;
  envelope: string;
}

const RARE_EVENTS = 1000;
const IN_CATEGORY = 'stream >= ? AND stream < ?';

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

/** Whether these categories hold so few events that the index of streams finds them sooner than a scan. */
export function areRare(db: Database, categories: readonly string[]): boolean {
  const sql = `SELECT 1 FROM events WHERE ${IN_CATEGORY} LIMIT 1 OFFSET ${RARE_EVENTS}`;
  return categories.every((category) => db.get(sql, ...boundsOf(category)) === undefined);
}

/** As `selectRange`, for rare categories. */
export function selectRare(
  db: Database,
  from: number,
  until: number,
  limit: number,
  categories: readonly string[],
): RecordedEvent[] {
  if (categories.length === 0) return [];
  const rows = categories.map(() => `SELECT position FROM events WHERE ${IN_CATEGORY}`).join(' UNION ALL ');
  // The plus signs keep SQLite from preferring a scan by position.
  const sql = `SELECT position, envelope FROM events WHERE position IN (${rows})
    AND +position > ? AND +position <= ? ORDER BY position LIMIT ?`;
  return db.all<EventRow>(sql, ...categories.flatMap(boundsOf), from, until, limit).map(recorded);
}

export function positionOf(row: number): Position {
  return String(row).padStart(16, '0');
}

/** A full stop is the character after a hyphen. */
function boundsOf(category: string): string[] {
  return [`${category}-`, `${category}.`];
}

function recorded(row: EventRow): RecordedEvent {
  const event = JSON.parse(row.envelope) as RecordedEvent;
  event.position = positionOf(row.position);
  return event;
}
