import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { z } from 'zod';
import {
  canonicalJson,
  catchUpReactor,
  chainFault,
  HOUR,
  Keyring,
  ManualClock,
  NO_STREAM,
  runReactor,
  Streams,
  UnknownEventError,
  wellFormed,
} from '#kernel';
import { ReadModel } from '#kernel/sqlite';
import { SqliteLog } from '#log-sqlite';
import { envelopes, silentLogger } from '../support/events.js';
import { tempFolder } from '../support/temp.js';
import { until } from '../support/until.js';

let log, folder;
const newLog = () => new SqliteLog(join(tempFolder(), 'log.sqlite'));
const write = (stream, data, to = log) => to.append(stream, NO_STREAM, envelopes(stream, data));
beforeEach(() => {
  log = newLog();
  folder = tempFolder();
});
afterEach(() => log.close());

describe('Streams', () => {
  const notes = (Noted) => ({
    category: 'note',
    events: { Noted },
    initial: [],
    evolve: (all, { data }) => [...all, data],
  });
  const numbered = notes({ schema: z.number() });
  const addNext = (streams) =>
    streams.decide(numbered, '1', { actor: 'system' }, (all) => [{ type: 'Noted', data: all.length }]);

  it('decides again on fresh state when another writer got in first', async () => {
    const streams = new Streams(log, new ManualClock('2026-01-01T00:00:00.000Z'));
    await Promise.all([1, 2, 3, 4].map(() => addNext(streams)));
    const events = await log.readStream('note-1');
    expect(events.map(({ data }) => data)).toEqual([0, 1, 2, 3]);
    expect(chainFault(events[3], events[2])).toBeNull();
    expect(chainFault({ ...events[3], data: 9 }, events[2])).toMatch(/hash does not match/);
    expect(chainFault(events[3], events[1])).toMatch(/revision 2/);
  });

  it('never lets time go backwards within a stream', async () => {
    const clock = new ManualClock('2026-01-01T12:00:00.000Z');
    await addNext(new Streams(log, clock));
    clock.advance(-HOUR);
    expect((await addNext(new Streams(log, clock))).events[0].time).toBe('2026-01-01T12:00:00.000Z');
  });

  it('upcasts an old shape on read, and refuses one from a newer release', async () => {
    const streams = new Streams(log, new ManualClock('2026-01-01T00:00:00.000Z'));
    const wrapped = notes({ schema: z.object({ n: z.number() }), upcasts: [(n) => ({ n })] });
    await addNext(streams);
    await streams.decide(wrapped, '1', { actor: 'system' }, () => [{ type: 'Noted', data: { n: 1 } }]);
    expect(await streams.load(wrapped, '1')).toEqual([{ n: 0 }, { n: 1 }]);
    await expect(streams.load(numbered, '1')).rejects.toThrow(UnknownEventError);
  });
});

describe('A read model', () => {
  const projection = {
    name: 'notes',
    version: 1,
    categories: ['note'],
    schema: 'CREATE TABLE notes (n)',
    apply: (db, events) => events.forEach(({ data }) => db.run('INSERT INTO notes VALUES (?)', data)),
  };
  const open = (from = log, changes = {}) =>
    new ReadModel(from, { ...projection, ...changes }, folder, silentLogger);
  const rows = (model) => model.read((db) => db.all('SELECT n FROM notes').map(({ n }) => n));

  it('applies each event once, however many processes share it', async () => {
    await write('other-1', [9]);
    await write('note-1', [1, 2]);
    const [a, b] = [open(), open()];
    await Promise.all([a.catchUp(), b.catchUp()]);
    await write('note-2', [3]);
    await b.catchUp();
    await a.catchUp();
    expect(rows(a)).toEqual([1, 2, 3]);
  });

  it('does not search the same stretch of the log again for its first event, and nor does a reactor', async () => {
    const starts = [];
    const watched = Object.create(log, {
      readAll: { value: (query) => (starts.push(query.after), log.readAll(query)) },
    });
    const [model, seen] = [open(watched), []];
    const reactor = { name: 'r', categories: ['note'], react: async (events) => void seen.push(...events) };
    const catchUp = () => model.catchUp().then(() => catchUpReactor(watched, reactor));
    await write('other-1', [9]);
    await catchUp();
    await write('note-1', [1]);
    await catchUp();
    const { position } = await log.lastEvent('other-1');
    expect(starts).toEqual([null, null, position, position]);
    expect([rows(model), seen.length]).toEqual([[1], 1]);
  });

  it('follows the log, and is ready only at its head', async () => {
    const [model, stop] = [open(), new AbortController()];
    expect(model.status().ready).toBe(false);
    const following = model.follow(stop.signal);
    await write('other-1', [9]);
    await until(() => model.status().ready);
    await write('note-1', [1]);
    await until(() => rows(model).length === 1);
    stop.abort();
    await following;
  });

  it('starts again rather than mix in a different log', async () => {
    await write('note-1', [1, 2]);
    await open().catchUp();
    const other = newLog();
    await write('note-1', [7, 8, 9], other);
    const model = open(other);
    await model.catchUp();
    expect(rows(model)).toEqual([7, 8, 9]);
  });

  it('rebuilds itself when its file is corrupt', async () => {
    await write('note-1', [1]);
    writeFileSync(join(folder, 'notes.v1.sqlite'), 'x'.repeat(8192));
    const model = open();
    await model.catchUp();
    expect(rows(model)).toEqual([1]);
  });

  it('keeps the old rows, and stays writable, when a rebuild fails', async () => {
    await write('note-1', [1]);
    const model = open();
    await model.catchUp();
    const apply = () => {
      throw new Error('broken');
    };
    await expect(open(log, { apply }).rebuild()).rejects.toThrow('broken');
    await write('note-2', [2]);
    await model.catchUp();
    expect(rows(model)).toEqual([1, 2]);
  });

  it('serves the old rows until a rebuild commits', async () => {
    await write('note-1', [1, 2]);
    const serving = open();
    await serving.catchUp();
    let during;
    const apply = (db, events) => {
      during = rows(serving);
      events.forEach(({ data }) => db.run('INSERT INTO notes VALUES (?)', data * 10));
    };
    await open(log, { apply }).rebuild();
    expect([during, rows(serving)]).toEqual([
      [1, 2],
      [10, 20],
    ]);
  });
});

describe('A reactor', () => {
  it('sees again what it failed on, and not what it finished', async () => {
    const seen = [];
    let failures = 1;
    const reactor = {
      name: 'test',
      categories: ['note'],
      async react(events) {
        if (events[0].data === 2 && failures-- > 0) throw new Error('crash');
        seen.push(...events.map(({ data }) => data));
      },
    };
    await write('note-1', [1]);
    await catchUpReactor(log, reactor);
    await write('note-2', [2]);
    const stop = new AbortController();
    const running = runReactor(log, reactor, silentLogger, stop.signal);
    await until(() => seen.length === 2);
    stop.abort();
    await running;
    expect(seen).toEqual([1, 2]);
  });
});

describe('The keyring', () => {
  it('gives every process one key, only under the right secret, until it is destroyed', async () => {
    const [a, b] = [new Keyring(log.vault, 'secret'), new Keyring(log.vault, 'secret')];
    const [first, second] = await Promise.all([a.obtain('k'), b.obtain('k')]);
    expect(first.equals(second)).toBe(true);
    await expect(new Keyring(log.vault, 'other').find('k')).rejects.toThrow('SELLO_SECRET');
    await a.destroy('k');
    expect(await b.find('k')).toBeNull();
  });
});

it('repairs any text so that it has a canonical form', () => {
  const piece = fc.constantFrom('\ud800', '\udc00', '\\', 'ud800', '\\ud800', '"', '\n', '\u0001', 'a', '😀');
  fc.assert(
    fc.property(fc.string({ unit: piece }), (text) => {
      expect(JSON.parse(canonicalJson(wellFormed({ [text]: text })))).toEqual({
        [text.toWellFormed()]: text.toWellFormed(),
      });
    }),
  );
});

describe('canonical JSON', () => {
  it('agrees with the reference implementation of RFC 8785', () => {
    const values = fc.oneof(
      fc.jsonValue({ stringUnit: 'binary' }),
      fc.dictionary(
        fc.oneof(fc.nat().map(String), fc.string({ unit: 'binary' })),
        fc.option(fc.nat(), { nil: undefined }),
        {
          maxKeys: 300,
          size: 'large',
        },
      ),
    );
    fc.assert(
      fc.property(values, (value) => expect(canonicalJson(value)).toBe(canonicalize(value))),
      { numRuns: 500 },
    );
  });

  it.each([[NaN], [Infinity], ['\ud800'], [{ '\udc00': 1 }], [1n]])('refuses %p', (value) => {
    expect(() => canonicalJson([value])).toThrow();
  });
});
