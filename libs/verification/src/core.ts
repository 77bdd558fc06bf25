// The pure core: no NestJS, no store and no network.
export * from './evidence/evidence.js';
export * from './evidence/kinds/detection.js';
export * from './evidence/kinds/namespace.js';
export * from './evidence/kinds/package.js';
export * from './evidence/kinds/probe.js';
export * from './evidence/kinds/readme.js';
export * from './evidence/kinds/repository.js';
export * from './evidence/kinds/supply-chain.js';
export * from './evidence/repository-of.js';
export * from './evidence/source.js';
export * from './judging/check.js';
export * from './judging/subjects.js';
export * from './listing/listing.js';
export * from './listing/repository-ref.js';
export * from './text.js';
