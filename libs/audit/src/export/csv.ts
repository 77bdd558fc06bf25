import { stringify } from 'csv-stringify/sync';
import { categoryOf, streamId } from '#kernel';
import type { IndexedEvent } from './read-events.js';

const COLUMNS = [
  'sequence',
  'time',
  'category',
  'subject',
  'revision',
  'type',
  'version',
  'actor',
  'id',
  'correlationId',
  'causationId',
  'previousHash',
  'hash',
  'dataIsCut',
  'data',
];

/** A spreadsheet's cell holds 32,767 characters, and the rest of a longer one can spill into the next. */
const MAX_CELL = 32_000;

/** One row an event. No cell can begin a formula. */
export async function* csvLines(events: AsyncIterable<IndexedEvent>): AsyncGenerator<string> {
  yield row(COLUMNS);
  for await (const { index, event } of events) {
    const { time, stream, revision, type, version, actor, id, correlationId, causationId } = event;
    const data = JSON.stringify(event.data);
    const place = [index, time, categoryOf(stream), streamId(stream), revision];
    const origin = [actor, id, correlationId, causationId, event.previousHash, event.hash];
    const content = [String(data.length > MAX_CELL), data.slice(0, MAX_CELL).toWellFormed()];
    yield row([...place, type, version, ...origin, ...content]);
  }
}

function row(cells: (string | number | null)[]): string {
  // Where the separator is a semicolon, text after one would begin a cell unless it is quoted.
  return stringify([cells], {
    escape_formulas: true,
    quoted_match: /[;\t\r\n]/,
    record_delimiter: 'windows',
  });
}
