import { z } from 'zod';
import { digestSchema, streamName, type StreamType } from '#kernel';

export const takeDownSchema = z.object({
  digest: digestSchema,
  /** It stays in the log for ever, and is in every bundle. */
  reason: z.string().trim().min(1).max(2000),
});

export type TakeDown = z.infer<typeof takeDownSchema>;

export const takeDownEvents = {
  EvidenceTakenDown: {
    description: 'An evidence body was destroyed. The runs that cite it can no longer be derived again.',
    schema: takeDownSchema,
  },
};

export const TAKE_DOWN_STREAM_ID = 'evidence';

/** The state is the digests that were taken down. */
export const takeDownStream: StreamType<readonly string[], typeof takeDownEvents> = {
  category: 'takedown',
  events: takeDownEvents,
  initial: [],
  evolve: (digests, { data }) => [...digests, data.digest],
};

export const TAKE_DOWN_STREAM = streamName(takeDownStream, TAKE_DOWN_STREAM_ID);
