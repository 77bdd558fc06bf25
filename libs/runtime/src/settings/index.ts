// What a command can use without NestJS, a store or the network.
export * from './plugins.js';
export * from './settings.js';
