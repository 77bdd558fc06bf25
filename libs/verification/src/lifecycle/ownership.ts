import { z } from 'zod';
import type { EventOf, Timed } from '#kernel';

export const proofMethodSchema = z.enum(['dns', 'file', 'github']);
export type ProofMethod = z.infer<typeof proofMethodSchema>;

export const ownershipEvents = {
  OwnerProved: {
    description: 'Someone proved control of the domain or account that the listing’s name stands for.',
    schema: z.object({
      ownerId: z.string(),
      method: proofMethodSchema,
      /** The domain, or the GitHub account. */
      subject: z.string(),
    }),
  },
  OwnerRevoked: {
    description: 'Staff ended an owner’s rights, or the owner’s personal data was erased.',
    schema: z.object({ ownerId: z.string(), reason: z.string() }),
  },
  OwnerReplied: {
    description:
      'An owner posted, replaced or withdrew a public reply. Its text is encrypted under their key.',
    schema: z.object({ ownerId: z.string(), checkId: z.string().nullable(), sealed: z.string().nullable() }),
  },
  ProbingChanged: {
    description: 'An owner opted out of probing, or back in.',
    schema: z.object({ ownerId: z.string(), allowed: z.boolean() }),
  },
};

export type OwnershipEvent = EventOf<typeof ownershipEvents>;

export interface Owner {
  ownerId: string;
  method: ProofMethod;
  subject: string;
  since: string;
}

export interface SealedReply {
  ownerId: string;
  /** Null for a reply about the listing as a whole. */
  checkId: string | null;
  sealed: string;
  at: string;
}

/** What a listing's owners have proved and asked for. */
export interface Ownership {
  mayProbe: boolean;
  owners: Owner[];
  /** Their tokens are spent: they need a new claim. */
  revokedIds: string[];
  /** At most one for each owner and check. */
  replies: SealedReply[];
}

export const UNCLAIMED: Ownership = { mayProbe: true, owners: [], revokedIds: [], replies: [] };

export function evolveOwnership(ownership: Ownership, event: Timed<OwnershipEvent>): Ownership {
  const { ownerId } = event.data;
  switch (event.type) {
    case 'OwnerProved':
      return { ...ownership, owners: [...ownership.owners, { ...event.data, since: event.time }] };
    case 'OwnerRevoked':
      return {
        ...ownership,
        owners: ownership.owners.filter((owner) => owner.ownerId !== ownerId),
        revokedIds: [...ownership.revokedIds, ownerId],
        replies: ownership.replies.filter((reply) => reply.ownerId !== ownerId),
      };
    case 'OwnerReplied': {
      const { checkId, sealed } = event.data;
      const others = ownership.replies.filter(
        (reply) => reply.ownerId !== ownerId || reply.checkId !== checkId,
      );
      const posted = sealed === null ? [] : [{ ownerId, checkId, sealed, at: event.time }];
      return { ...ownership, replies: [...others, ...posted] };
    }
    case 'ProbingChanged':
      return { ...ownership, mayProbe: event.data.allowed };
  }
}
