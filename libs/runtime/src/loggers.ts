import type { Logger } from '#kernel';
import { reveal } from '#verification/core';
import type { Settings } from './settings/index.js';

/** For commands: only trouble, as plain lines on standard error. */
export function plainLogger({ logLevel }: Settings): Logger {
  const write = (fields: object, message: string): void => {
    const details = Object.entries(fields).map(
      ([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
    );
    process.stderr.write(`${reveal(details.length > 0 ? `${message} (${details.join(', ')})` : message)}\n`);
  };
  const ignore = (): void => undefined;
  return {
    info: ignore,
    warn: logLevel === 'info' || logLevel === 'warn' ? write : ignore,
    error: logLevel === 'silent' ? ignore : write,
  };
}

/** For `serve`: one JSON object a line on standard error. */
export async function jsonLogger({ logLevel }: Settings): Promise<Logger> {
  const { pino } = await import('pino');
  const formatters = { level: (level: string) => ({ level }) };
  const logger: Logger = pino(
    { level: logLevel, timestamp: pino.stdTimeFunctions.isoTime, formatters },
    process.stderr,
  );
  return logger;
}
