// Appends a second through the adapter and through the bare client, taking turns on one server.
// After `npm run build`: SELLO_TEST_EVENTSTORE_URL=… node tests/eventstore/append-rate.js
import { randomUUID } from 'node:crypto';
import { performance } from 'node:perf_hooks';
import { EventStoreDBClient, jsonEvent } from '@eventstore/db-client';
import { createEnvelope, NO_STREAM } from '#kernel';
import { openEventStoreLog } from '#log-eventstore';

const ROUNDS = 5;
const url = process.env.SELLO_TEST_EVENTSTORE_URL ?? '';
const namespace = `test-${randomUUID()}`;
const log = openEventStoreLog(url, { namespace });
const client = EventStoreDBClient.connectionString(url);

const ways = {
  adapter: (event) => log.append(event.stream, NO_STREAM, [event]),
  client: (event) =>
    client.appendToStream(
      `${namespace}.${event.stream}`,
      jsonEvent({ id: event.id, type: event.type, data: event }),
      {
        expectedRevision: 'no_stream',
      },
    ),
};

console.table([await compare(1, 400), await compare(32, 2000)]);
await Promise.all([log.close(), client.dispose()]);

async function compare(writers, appends) {
  const rates = { adapter: [], client: [] };
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [name, append] of Object.entries(ways))
      rates[name].push(await rateOf(append, writers, appends));
  }
  // The first round only warms up.
  const [adapter, bare] = Object.values(rates).map((all) => median(all.slice(1)));
  return { writers, adapter, client: bare, ratio: Number((adapter / bare).toFixed(2)) };
}

async function rateOf(append, writers, appends) {
  const events = Array.from({ length: appends }, kilobyteEvent);
  const start = performance.now();
  async function write() {
    while (events.length > 0) await append(events.pop());
  }
  await Promise.all(Array.from({ length: writers }, write));
  return Math.round((1000 * appends) / (performance.now() - start));
}

function kilobyteEvent() {
  return createEnvelope({
    stream: `note-${randomUUID()}`,
    revision: 0,
    type: 'Noted',
    version: 1,
    time: new Date().toISOString(),
    actor: 'system',
    correlationId: 'benchmark',
    causationId: 'benchmark',
    data: 'x'.repeat(650),
    previousHash: null,
  });
}

function median(numbers) {
  return numbers.sort((a, b) => a - b)[Math.floor(numbers.length / 2)];
}
