import { z } from 'zod';

/**
 * For fields that an author writes. A value of an odd type reads as missing, since a reply that we could
 * not read would be an outage, and no author may cause one.
 */
export function lenient<T>(schema: z.ZodType<T>): z.ZodType<T | null> {
  return schema.nullable().catch(null);
}

/** Blank text reads as missing too. */
export const lenientText = lenient(z.string().trim().min(1));

/** Any date that an upstream writes, in one spelling. Null for what is no date. */
export function isoDate(value: string | null): string | null {
  const time = Date.parse(value ?? '');
  return Number.isNaN(time) ? null : (z.iso.datetime().safeParse(new Date(time).toISOString()).data ?? null);
}

export function sortedSet(values: string[]): string[] {
  return [...new Set(values)].sort();
}
