export interface Progress {
  done: number;
  /** Null where the end is not known beforehand. */
  total: number | null;
}
