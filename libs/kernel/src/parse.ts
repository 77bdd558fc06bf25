import type { z } from 'zod';
import { InputError } from './errors.js';

/** Validates outside input. The error names `what` was read, then each field and its cause. */
export function parseInput<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new InputError(`${what}: ${describeIssues(parsed.error)}`);
}

type Path = readonly (PropertyKey | { key: PropertyKey })[];

export function describeIssues(error: { issues: readonly { message: string; path?: Path }[] }): string {
  return error.issues
    .slice(0, 5)
    .map(({ path = [], message }) => (path.length > 0 ? `${fieldName(path)}: ${message}` : message))
    .join('; ');
}

function fieldName(path: Path): string {
  return path
    .map((segment) => (typeof segment === 'object' ? segment.key : segment))
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .replace(/^\./, '');
}
