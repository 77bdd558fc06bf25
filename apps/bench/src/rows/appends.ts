import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { createEnvelope, type Envelope, NO_STREAM } from '#kernel';
import { Database } from '#kernel/sqlite';
import { SqliteLog } from '#log-sqlite';
import { atLeast, inTurns, type Plan, type Row, secondsOf } from '../measure.js';

const APPENDS = 200;
const EVENTS = 15;

/** About 1 KB of JSON. */
const DATA = { notes: Array.from({ length: 8 }, (_, n) => ({ id: n, words: 'word '.repeat(20) })) };

/** One append at a time, so that no disk sync is shared. */
export async function appends({ rounds, folder }: Plan): Promise<Row[]> {
  const log = new SqliteLog(join(folder, 'appends', 'log.sqlite'));
  const bare = new Database(join(folder, 'appends', 'bare.sqlite'));
  bare.useWriteAheadLog();
  bare.exec(`PRAGMA synchronous = FULL;
    CREATE TABLE events (position INTEGER PRIMARY KEY, stream TEXT, revision INTEGER, type TEXT, data TEXT, UNIQUE (stream, revision))`);
  const insert = (stream: string): void => {
    for (let revision = 0; revision < EVENTS; revision++) {
      bare.run(
        'INSERT INTO events VALUES (NULL, ?, ?, ?, ?)',
        stream,
        revision,
        'Noted',
        JSON.stringify(DATA),
      );
    }
  };
  const figures = await inTurns(
    rounds,
    () => rateOf((stream) => log.append(stream, NO_STREAM, chainFor(stream))),
    () => rateOf((stream) => bare.transaction(() => insert(stream))),
  );
  bare.close();
  await log.close();
  return [
    atLeast(0.55, 'durable appends of 15 events, hashed, against the bare driver', 'events/s', figures),
  ];
}

async function rateOf(append: (stream: string) => unknown): Promise<number> {
  const seconds = await secondsOf(async () => {
    for (let count = 0; count < APPENDS; count++) await append(`bench-${randomUUID()}`);
  });
  return (APPENDS * EVENTS) / seconds;
}

function chainFor(stream: string): Envelope[] {
  const correlationId = randomUUID();
  const common = {
    stream,
    type: 'Noted',
    version: 1,
    time: new Date().toISOString(),
    actor: 'system',
    correlationId,
    causationId: correlationId,
    data: DATA,
  };
  const events: Envelope[] = [];
  for (let revision = 0; revision < EVENTS; revision++) {
    events.push(createEnvelope({ ...common, revision, previousHash: events.at(-1)?.hash ?? null }));
  }
  return events;
}
