export * from './database.js';
export type { Projection } from './projection.js';
export * from './read-model.js';
export * from './read-models.js';
