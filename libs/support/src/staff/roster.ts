import { z } from 'zod';
import { digestSchema, type EventOf, NotFoundError, type StreamType, type Timed } from '#kernel';

const roleSchema = z.enum(['support', 'auditor', 'compliance', 'admin']);
export type StaffRole = z.infer<typeof roleSchema>;

export const newMemberSchema = z.object({
  name: z
    .string()
    .trim()
    .regex(
      /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._'-]{0,63}$/u,
      'use up to 64 letters, digits, spaces, dots, hyphens and underscores. It is recorded for ever, so it cannot be an e-mail address',
    ),
  role: roleSchema,
});

export type Member = z.infer<typeof newMemberSchema>;

const rosterEvents = {
  StaffTokenIssued: {
    description: 'A member of staff was given a token. Only its hash is kept.',
    schema: z.object({ name: z.string(), role: roleSchema, tokenHash: digestSchema }),
  },
  StaffRevoked: {
    description: 'Every token of a member of staff, and every browser session, stopped working.',
    schema: z.object({ name: z.string() }),
  },
};

type RosterEvent = EventOf<typeof rosterEvents>;
export type Grant = Member & { tokenHash: string; since: string };

/** One short stream holds all staff, so that every node sees a new or revoked token at once. */
export const ROSTER_ID = 'roster';

export const rosterStream: StreamType<Grant[], typeof rosterEvents> = {
  category: 'staff',
  events: rosterEvents,
  initial: [],
  evolve,
};

export function revokeMember(grants: Grant[], name: string): RosterEvent[] {
  if (!grants.some((grant) => grant.name === name))
    throw new NotFoundError(`No member of staff called ${name} has a token`);
  return [{ type: 'StaffRevoked', data: { name } }];
}

function evolve(grants: Grant[], event: Timed<RosterEvent>): Grant[] {
  return event.type === 'StaffTokenIssued'
    ? [...grants, { ...event.data, since: event.time }]
    : grants.filter(({ name }) => name !== event.data.name);
}
