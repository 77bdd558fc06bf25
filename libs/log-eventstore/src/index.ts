export { type EventStoreOptions, openEventStoreLog } from './event-store-log.js';
