import { z } from 'zod';

export const MAX_MESSAGE_LENGTH = 20_000;
export const MAX_REASON_LENGTH = 4000;
export const MAX_REPLY_LENGTH = 2000;

/** One mailbox, with nothing that a mail header would read as a name, a list or a new line. */
const MAILBOX = /^[^\s\p{C}@<>()[\],;:"\\]+@(?:[\p{L}\p{N}-]+\.)+[\p{L}\p{N}-]{2,}$/u;

/** The same person however they capitalise it. */
export const emailSchema = z
  .string()
  .trim()
  .normalize()
  .toLowerCase()
  .max(254, { abort: true })
  .regex(MAILBOX, 'must be an e-mail address');

export const languageSchema = z.enum(['en', 'es']);
export const messageSchema = prose(MAX_MESSAGE_LENGTH);
export const reasonSchema = prose(MAX_REASON_LENGTH);

/** Any RFC 3339 time, as the log writes times. */
export const timeSchema = z.iso
  .datetime({ offset: true, error: 'must be a time such as 2026-01-31T09:00:00Z' })
  .overwrite((time) => (Number.isNaN(Date.parse(time)) ? time : new Date(time).toISOString()));

function prose(limit: number): z.ZodString {
  return z.string().trim().min(1, 'must not be empty').max(limit, `must be at most ${limit} characters`);
}
