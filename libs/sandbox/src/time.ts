/** The current time in RFC 3339, in UTC with milliseconds. */
export type Now = () => string;

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

export function daysBefore(time: string, days: number): string {
  return new Date(Date.parse(time) - days * DAY).toISOString();
}

export function withoutMilliseconds(time: string): string {
  return time.replace(/\.\d+Z$/, 'Z');
}
