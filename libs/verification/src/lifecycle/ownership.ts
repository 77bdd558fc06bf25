import { z } from 'zod';
import type { EventOf, Timed } from '#kernel';

export const ownershipEvents = {
  ProbingChanged: {
    description: 'An owner opted out of probing, or back in.',
    schema: z.object({ ownerId: z.string(), allowed: z.boolean() }),
  },
};

export type OwnershipEvent = EventOf<typeof ownershipEvents>;

/** What a listing's owners have proved and asked for. */
export interface Ownership {
  mayProbe: boolean;
}

export const UNCLAIMED: Ownership = { mayProbe: true };

export function evolveOwnership(ownership: Ownership, event: Timed<OwnershipEvent>): Ownership {
  return { ...ownership, mayProbe: event.data.allowed };
}
