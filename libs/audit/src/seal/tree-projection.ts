import { categoryOf, type RecordedEvent, UnavailableError, upcast } from '#kernel';
import type { Database, Projection } from '#kernel/sqlite';
import { exportEvents, exportStream } from '../export/events.js';
import { caseOf, serverOfCase } from '../export/selection.js';
import { Frontier, leafOf, type NodeReader } from '../proofs/merkle.js';
import { checkpointEvents, CHECKPOINTS_STREAM } from './events.js';

/** The Merkle tree over every event in log order, with what it takes to find a leaf, a checkpoint or an export. */
export const treeProjection: Projection = {
  name: 'tree',
  version: 2,
  schema: `
    CREATE TABLE leaves (
      leaf INTEGER PRIMARY KEY, position TEXT NOT NULL, stream TEXT NOT NULL, revision INTEGER NOT NULL,
      type TEXT NOT NULL, time TEXT NOT NULL, case_id TEXT);
    CREATE INDEX leaves_by_stream ON leaves (stream, revision);
    CREATE INDEX leaves_by_case ON leaves (case_id) WHERE case_id IS NOT NULL;
    CREATE TABLE case_streams (server TEXT, stream TEXT, PRIMARY KEY (server, stream)) WITHOUT ROWID;
    CREATE TABLE nodes (level INTEGER, place INTEGER, hash BLOB NOT NULL, PRIMARY KEY (level, place)) WITHOUT ROWID;
    CREATE TABLE signed (size INTEGER PRIMARY KEY, data TEXT NOT NULL);
    CREATE TABLE exports (leaf INTEGER PRIMARY KEY, time TEXT NOT NULL, actor TEXT NOT NULL, data TEXT NOT NULL);`,
  apply(db, events) {
    const frontier = Frontier.of(nodesIn(db), sizeIn(db));
    for (const event of events) {
      index(db, frontier.size, event);
      for (const { level, index: place, hash } of frontier.add(leafOf(event)))
        db.run('INSERT INTO nodes VALUES (?, ?, ?)', level, place, hash);
    }
  },
};

export function sizeIn(db: Database): number {
  return db.get<{ size: number | null }>('SELECT max(leaf) + 1 AS size FROM leaves')?.size ?? 0;
}

export function nodesIn(db: Database): NodeReader {
  return (level, place) => {
    const row = db.get<{ hash: Uint8Array }>(
      'SELECT hash FROM nodes WHERE level = ? AND place = ?',
      level,
      place,
    );
    if (!row) throw new UnavailableError('The Merkle tree has not reached that size yet. Try again shortly');
    return Buffer.from(row.hash);
  };
}

function index(db: Database, leaf: number, event: RecordedEvent): void {
  const { position, stream, revision, type, time, actor } = event;
  const row = [leaf, position, stream, revision, type, time, caseOf(event)];
  db.run('INSERT INTO leaves VALUES (?, ?, ?, ?, ?, ?, ?)', ...row);
  const server = serverOfCase(event);
  if (server !== null) db.run('INSERT INTO case_streams VALUES (?, ?)', server, stream);
  if (stream === CHECKPOINTS_STREAM) {
    const { data } = upcast(checkpointEvents, event);
    db.run('INSERT OR IGNORE INTO signed VALUES (?, ?)', data.size, JSON.stringify(data));
  } else if (categoryOf(stream) === exportStream.category) {
    const { data } = upcast(exportEvents, event);
    db.run('INSERT INTO exports VALUES (?, ?, ?, ?)', leaf, time, actor, JSON.stringify(data));
  }
}
