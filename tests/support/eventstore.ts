import { randomUUID } from 'node:crypto';

/** The real server that `npm run test:eventstore` runs against. Without one the tests fail, and never skip. */
export function eventStoreUrl(): string {
  const url = process.env.SELLO_TEST_EVENTSTORE_URL;
  if (!url) throw new Error('Set SELLO_TEST_EVENTSTORE_URL to an EventStoreDB that tests may write to');
  return url;
}

/** An empty log on a server that other tests have used. */
export function freshNamespace(): string {
  return `test-${randomUUID()}`;
}
