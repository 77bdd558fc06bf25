import { DAY, HOUR, later } from '#kernel';

export const STATISTICS_WEEKS = 12;

/** One wait for a ruling: a case's first, or its appeal's. */
export interface Response {
  receivedAt: string;
  dueAt: string;
  resolvedAt: string | null;
}

export interface ResponseWeek {
  /** Its Monday, in UTC. Cases count in the week of their receipt. */
  week: string;
  received: number;
  resolved: number;
  breaches: number;
  medianHours: number | null;
  longestHours: number | null;
}

/** The last weeks, oldest first, empty ones too. */
export function weeksOf(responses: readonly Response[], now: string): ResponseWeek[] {
  return Array.from({ length: STATISTICS_WEEKS }, (_, index) => {
    const start = weekStart(now, index + 1 - STATISTICS_WEEKS);
    const received = responses.filter(({ receivedAt }) => weekStart(receivedAt) === start);
    const hours = received.flatMap(hoursTaken).sort((a, b) => a - b);
    return {
      week: start.slice(0, 10),
      received: received.length,
      resolved: hours.length,
      breaches: received.filter(({ dueAt, resolvedAt }) => (resolvedAt ?? now) >= dueAt).length,
      medianHours: tenths(medianOf(hours)),
      longestHours: tenths(hours.at(-1)),
    };
  });
}

export function weekStart(time: string, weeksLater = 0): string {
  const sinceMonday = (new Date(time).getUTCDay() + 6) % 7;
  return later(`${time.slice(0, 10)}T00:00:00.000Z`, (7 * weeksLater - sinceMonday) * DAY);
}

function hoursTaken({ receivedAt, resolvedAt }: Response): number[] {
  return resolvedAt === null ? [] : [(Date.parse(resolvedAt) - Date.parse(receivedAt)) / HOUR];
}

function medianOf(sorted: number[]): number | undefined {
  const [low, high] = [sorted[Math.ceil(sorted.length / 2) - 1], sorted[Math.floor(sorted.length / 2)]];
  return low === undefined || high === undefined ? undefined : (low + high) / 2;
}

function tenths(value: number | undefined): number | null {
  return value === undefined ? null : Math.round(value * 10) / 10;
}
