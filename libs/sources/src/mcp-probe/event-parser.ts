import { createRequire } from 'node:module';

export interface EventSourceParser {
  feed(text: string): void;
}

interface ParserModule {
  createParser: (callbacks: {
    onEvent: (event: { event?: string; data: string }) => void;
  }) => EventSourceParser;
}

// The package exports its TypeScript under the `source` condition that our aliases use, so an import would make
// the compiler build it as our own code.
export const { createParser } = createRequire(import.meta.url)('eventsource-parser') as ParserModule;
