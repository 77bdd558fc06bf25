export * from './advisories.js';
export * from './attestations.js';
export * from './licenses.js';
