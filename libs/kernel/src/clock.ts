export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Times are RFC 3339 in UTC with milliseconds, so they compare as strings. */
export abstract class Clock {
  abstract now(): string;
}

export class SystemClock extends Clock {
  now(): string {
    return new Date().toISOString();
  }
}

/** A clock that moves only when told to, for simulations. */
export class ManualClock extends Clock {
  constructor(private time: string) {
    super();
  }

  now(): string {
    return this.time;
  }

  advance(milliseconds: number): void {
    this.time = later(this.time, milliseconds);
  }
}

export function later(time: string, milliseconds: number): string {
  return new Date(Date.parse(time) + milliseconds).toISOString();
}
