import type { Readable } from 'node:stream';
import type { EventStoreDBClient } from '@eventstore/db-client';
import { type Connection, ignore } from './connection.js';

export type Subscription = Readable & { unsubscribe(): Promise<void> };

/** Opens a subscription and waits for the event that shows it to work. Closing the log destroys it. */
export function openSubscription<S extends Subscription>(
  connection: Connection,
  readyOn: 'confirmation' | 'readable',
  open: (client: EventStoreDBClient) => S,
): Promise<S> {
  return connection.call(
    (client, { over }) =>
      new Promise<S>((resolve, reject) => {
        const subscription = open(client);
        const forget = connection.onClose(() => subscription.destroy());
        let ready = false;
        subscription.once(readyOn, () => {
          ready = true;
          resolve(subscription);
        });
        // The client only emits an error. Destroying keeps it for a reader who comes later.
        subscription.on('error', (error) => {
          subscription.destroy(error);
          reject(error);
        });
        subscription.once('close', () => {
          forget();
          subscription.unsubscribe().catch(ignore);
        });
        // A late one is ended only once the server has answered. A member of a group who leaves
        // before that is never removed, and is dealt work that nobody will do.
        void over.then(() => ready || subscription.once(readyOn, () => subscription.destroy()));
      }),
  );
}
