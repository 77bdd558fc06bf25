import { z } from 'zod';

const HINT = 'use a time such as 2026-03-01T12:00:00Z, or a date such as 2026-03-01';
const written = z.union([z.iso.datetime({ offset: true, local: true }), z.iso.date()], { error: HINT });

/** A time that begins a period. Without a zone it is UTC, and a date stands for its first moment. */
export const sinceSchema = momentSchema('00:00:00.000');

/** A time that ends a period, or at which to look. A date stands for its last moment. */
export const untilSchema = momentSchema('23:59:59.999');

function momentSchema(timeOfDay: string): z.ZodType<string, string> {
  return written
    .transform((value) => {
      const full = value.includes('T') ? value : `${value}T${timeOfDay}`;
      return new Date(/(Z|[+-]\d\d:\d\d)$/.test(full) ? full : `${full}Z`).toISOString();
    })
    .refine((time) => /^\d{4}-/.test(time), HINT);
}
