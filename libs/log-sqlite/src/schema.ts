import { UnavailableError } from '#kernel';
import type { Database } from '#kernel/sqlite';

/** "Sllo": marks the file as ours, so that we never write into someone else's database. */
const APPLICATION_ID = 0x536c6c6f;
const FORMAT_VERSION = 1;

const SCHEMA = `
  CREATE TABLE events (
    position INTEGER PRIMARY KEY,
    stream TEXT NOT NULL,
    revision INTEGER NOT NULL,
    envelope TEXT NOT NULL,
    UNIQUE (stream, revision)
  ) STRICT;
  CREATE TRIGGER events_are_not_updated BEFORE UPDATE ON events
    BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
  CREATE TRIGGER events_are_not_deleted BEFORE DELETE ON events
    BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
  -- REPLACE deletes rows without firing delete triggers.
  CREATE TRIGGER events_are_not_replaced BEFORE INSERT ON events
    WHEN EXISTS (SELECT 1 FROM events WHERE position = NEW.position)
      OR EXISTS (SELECT 1 FROM events WHERE stream = NEW.stream AND revision = NEW.revision)
    BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;

  -- A null value is a destroyed one.
  CREATE TABLE vault (key TEXT PRIMARY KEY, value BLOB) STRICT;

  CREATE TABLE bookmarks (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  -- Only the first item of a partition is 'ready' or 'held'; the others are 'queued' behind it, or 'parked'.
  CREATE TABLE work (
    turn INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    partition TEXT NOT NULL,
    payload TEXT NOT NULL,
    state TEXT NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    worker TEXT,
    leased_at INTEGER
  ) STRICT;
  CREATE INDEX work_by_state ON work (state, turn);
  CREATE INDEX work_by_partition ON work (partition, state, turn);

  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT_VERSION};
`;

/** Creates the tables in a new file, and refuses a file that this release must not write to. */
export function prepareSchema(db: Database, path: string): void {
  const isNew = (): boolean => db.get('SELECT 1 FROM sqlite_schema LIMIT 1') === undefined;
  if (isNew()) {
    db.useWriteAheadLog();
    db.transaction(() => {
      if (isNew()) db.exec(SCHEMA);
    });
  }
  const header = db.get<{ application_id: number; user_version: number }>(
    'SELECT * FROM pragma_application_id, pragma_user_version',
  );
  if (header?.application_id !== APPLICATION_ID) throw new UnavailableError(`${path} is not a Sello log`);
  if (header.user_version > FORMAT_VERSION) {
    throw new UnavailableError(
      `The log at ${path} has format ${header.user_version}, from a newer release. Upgrade this one`,
    );
  }
  db.useWriteAheadLog();
  db.exec('PRAGMA synchronous = FULL; PRAGMA secure_delete = ON');
  // Runs touch index pages at random, so it pays to keep 32 MB of them and to copy them back seldom.
  db.exec('PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 4000');
}
