import { z } from 'zod';
import { parseInput } from './parse.js';

/** The operator's settings as given. Each feature validates its own, when the process starts. */
export class RawSettings {
  /** Without the blank ones, which count as not set. */
  readonly values: Record<string, string>;

  constructor(variables: Record<string, string | undefined>) {
    const entries = Object.entries(variables).map(([name, value]): [string, string] => [
      name,
      value?.trim() ?? '',
    ]);
    this.values = Object.fromEntries(entries.filter(([, value]) => value !== ''));
  }

  /** The schema's keys are the settings' names, so that an error names the setting. */
  parse<T>(schema: z.ZodType<T>): T {
    return parseInput(schema, this.values, 'Bad setting');
  }
}

export const switchSetting = z.stringbool({ error: 'use 1 or 0' }).default(false);

export function countSetting(fallback: number, max: number, min = 1): z.ZodType<number> {
  const error = `use a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error }).default(fallback);
}

/** Who runs this directory and where, as told to the public. */
export abstract class Operator {
  /** Without a trailing slash. */
  abstract readonly publicUrl: string;
  abstract readonly name: string | null;
  abstract readonly contactEmail: string | null;
  /** True when the data is simulated, which every page must then say. */
  abstract readonly simulated: boolean;
}
