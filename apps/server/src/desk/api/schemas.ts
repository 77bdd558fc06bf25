import { z } from 'zod';
import { caseRequestSchema, emailSchema, messageSchema, reasonSchema, timeSchema } from '#support';

const tokenSchema = z.string().max(200).describe('The token of the private link');
export const withToken = z.object({ token: tokenSchema.default('') });
export const withMessage = z.object({ message: messageSchema });
export const withReason = z.object({ reason: reasonSchema.describe('Public') });
export const withEmail = z.object({ email: emailSchema });
export const holdSchema = withEmail.extend({ reason: reasonSchema });
export const cursorQuery = z.object({ cursor: z.coerce.number().int().min(1).optional() });
export const mailedCaseSchema = caseRequestSchema.extend({ receivedAt: timeSchema });

export const receiptSchema = z.object({
  id: z.string(),
  openedAt: z.string(),
  dueAt: z.string(),
  statusUrl: z.string().describe('The reporter’s private page'),
  token: tokenSchema,
});
