export { SqliteLog } from './sqlite-log.js';
