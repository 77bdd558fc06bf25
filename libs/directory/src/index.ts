export * from './categories/index.js';
export * from './directory.js';
export { directoryProjection } from './projection.js';
export * from './publisher.js';
export type { SearchQuery } from './search.js';
export * from './server-view.js';
