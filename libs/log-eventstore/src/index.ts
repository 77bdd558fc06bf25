export { openEventStoreLog } from './event-store-log.js';
