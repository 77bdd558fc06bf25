import { InputError } from '#kernel';
import type { ServerRow, Target } from '#verification/core';

/** What a file holds at one line, which counts from 1. */
export type Row = { line: number } & (
  | { type: 'server'; server: ServerRow }
  | { type: 'target'; target: Target }
  | { type: 'rejected'; reason: string }
  /** Passed over as a heading. */
  | { type: 'title' }
);

/** Bad input costs its own row, and no other. */
export function rowOrRejection(line: number, read: () => Row): Row {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { line, type: 'rejected', reason: error.message };
  }
}
