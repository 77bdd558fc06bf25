export const EXIT = {
  /** Done, or Verified. */
  ok: 0,
  /** Not Verified, findings, or a failed proof. */
  negative: 1,
  badInput: 2,
  /** Inconclusive, or the store is unreachable. */
  couldNotTell: 3,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];
