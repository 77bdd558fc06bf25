import { z } from 'zod';
import { digestSchema, type StreamType } from '#kernel';

const sessionEvents = {
  StaffSignedIn: {
    description: 'A member of staff signed in to the desk with a token.',
    schema: z.object({ tokenHash: digestSchema, expiresAt: z.iso.datetime() }),
  },
  StaffSignedOut: { description: 'They signed out.', schema: z.object({}) },
};

type Session = z.infer<typeof sessionEvents.StaffSignedIn.schema> | null;

/** A session's stream is named by the hash of its cookie. */
export const sessionStream: StreamType<Session, typeof sessionEvents> = {
  category: 'session',
  events: sessionEvents,
  initial: null,
  evolve: (_session, event) => (event.type === 'StaffSignedIn' ? event.data : null),
};
