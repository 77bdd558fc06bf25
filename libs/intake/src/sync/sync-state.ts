import { z } from 'zod';
import { DAY, later, MINUTE } from '#kernel';

const FULL_PASS_EVERY = 7 * DAY;
/** Covers a row that was committed after a later one, and a small difference between clocks. */
const OVERLAP = 10 * MINUTE;

const passSchema = z.object({
  startedAt: z.string(),
  /** Null for a full pass. */
  updatedSince: z.string().nullable(),
  /** Where the next page starts; null for the first. */
  cursor: z.string().nullable(),
  /** The newest `updatedAt` seen. */
  newest: z.string().nullable(),
});

/** How far one registry has been mirrored. It is saved after every page. */
export const syncStateSchema = z.object({
  /** Every change up to this time, by the registry's clock, has been seen. */
  watermark: z.string().nullable(),
  fullPassAt: z.string().nullable(),
  /** Left unfinished by a kill or an outage. */
  pass: passSchema.nullable(),
  /** Changed names whose latest version the registry could not give. */
  unread: z.array(z.string()),
});

export type Pass = z.infer<typeof passSchema>;
export type SyncState = z.infer<typeof syncStateSchema>;

export const NEVER_SYNCED: SyncState = { watermark: null, fullPassAt: null, pass: null, unread: [] };

export function startPass({ watermark, fullPassAt }: SyncState, now: string): Pass {
  const isFullDue =
    fullPassAt === null || Math.abs(Date.parse(now) - Date.parse(fullPassAt)) >= FULL_PASS_EVERY;
  const updatedSince = isFullDue || watermark === null ? null : later(watermark, -OVERLAP);
  return { startedAt: now, updatedSince, cursor: null, newest: updatedSince === null ? null : watermark };
}

export function afterPage(
  pass: Pass,
  cursor: string | null,
  updatedAts: (string | null | undefined)[],
): Pass {
  const times = [pass.newest, ...updatedAts].map((time) => Date.parse(time ?? '')).filter(Number.isFinite);
  const newest = times.reduce((a, b) => Math.max(a, b), 0);
  return { ...pass, cursor, newest: newest > 0 ? new Date(newest).toISOString() : null };
}

/** The watermark stops at the pass's start: a row may have changed since then on a page that was already read. */
export function endPass(state: SyncState, { startedAt, updatedSince, newest }: Pass): SyncState {
  return {
    ...state,
    watermark: newest !== null && Date.parse(newest) > Date.parse(startedAt) ? startedAt : newest,
    fullPassAt: updatedSince === null ? startedAt : state.fullPassAt,
    pass: null,
  };
}
