import { z } from 'zod';

/** A form sends a field that was left blank as an empty string, which means the same as leaving it out. */
export function optionalParameter<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return z.preprocess((value) => (value === '' ? undefined : value), schema.optional()).optional();
}

export const languageParameter = z.enum(['en', 'es']).default('en');
