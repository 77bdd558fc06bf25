import { z } from 'zod';
import { ConflictError, InputError, NotFoundError, parseInput } from '#kernel';
import { timeSchema } from '#support';

/** A posted form's text fields, to fill it in again if it is refused. */
export type Values = Partial<Record<string, string>>;

export interface Refusal {
  status: number;
  message: string;
  values: Values;
}

/** A browser sends a date and a time to the minute, with no zone. The desk works in UTC. */
export const minuteSchema = z
  .string()
  .transform((minute) => `${minute}:00Z`)
  .pipe(timeSchema);

/** A field left blank counts as left out. */
export function parseForm<T>(schema: z.ZodType<T>, body: unknown): T {
  const filled = Object.entries(Object(body) as object).filter(([, value]) => value !== '');
  return parseInput(schema, Object.fromEntries(filled), 'Form');
}

/** What to show above a form that the sender can mend, so that nothing they typed is lost. Other errors go on. */
export function refusalOf(error: unknown, body: unknown): Refusal {
  if (error instanceof NotFoundError || !(error instanceof InputError || error instanceof ConflictError))
    throw error;
  const values = Object.entries(Object(body) as object).filter(([, value]) => typeof value === 'string');
  return {
    status: error instanceof InputError ? 400 : 409,
    message: error.message,
    values: Object.fromEntries(values),
  };
}
