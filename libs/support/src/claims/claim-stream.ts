import { z } from 'zod';
import type { StreamType } from '#kernel';
import { proofMethodSchema } from '#verification/core';
import { languageSchema } from '../fields.js';

const claimSchema = z.object({
  server: z.string(),
  personId: z.string(),
  language: languageSchema,
  /** The token must be proved before then. */
  expiresAt: z.iso.datetime(),
});

const claimEvents = {
  ClaimStarted: {
    description: 'Someone asked for a token with which to prove that a listing is theirs.',
    schema: claimSchema,
  },
  ProofFailed: {
    description: 'The token was not where it should be.',
    schema: z.object({ method: proofMethodSchema }),
  },
};

export type Claim = z.infer<typeof claimSchema>;

/** Success is recorded in the listing's stream, where the claim's id becomes the owner's. */
export const claimStream: StreamType<Claim | null, typeof claimEvents> = {
  category: 'claim',
  events: claimEvents,
  initial: null,
  evolve: (claim, event) => (event.type === 'ClaimStarted' ? event.data : claim),
};
