/**
 * When a row last changed, in microseconds. Stamps rise in log order and none repeats, whatever the writers'
 * clocks did, so a client that asks for what follows the newest one that it has seen misses nothing.
 */
export type Stamp = number;

/** Takes RFC 3339. */
export function stampOf(time: string): Stamp {
  const belowMilliseconds = /\.\d{3}(\d{1,3})/.exec(time)?.[1] ?? '';
  return Date.parse(time) * 1000 + Number(belowMilliseconds.padEnd(3, '0'));
}

export function timeOf(stamp: Stamp): string {
  const microseconds = String(stamp % 1000).padStart(3, '0');
  return new Date(Math.floor(stamp / 1000)).toISOString().replace('Z', `${microseconds}Z`);
}
