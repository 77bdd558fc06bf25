import type { RegistryRow } from '#sources';
import {
  isObject,
  type Origin,
  originSchema,
  readServerJson,
  type ServerRow,
  VERDICT_META,
} from '#verification/core';

/** Reads a row of the configured registry. That may be another Sello, which also lists unverified namespaces. */
export function readRegistryRow(row: RegistryRow): ServerRow {
  return readServerJson(row, originOf(row._meta[VERDICT_META]));
}

function originOf(verdict: unknown): Origin {
  if (verdict === undefined) return 'registry';
  return originSchema.catch('import').parse(isObject(verdict) ? verdict.origin : null);
}
