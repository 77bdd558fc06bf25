import { z } from 'zod';
import { ConflictError, describeIssues, InputError, NotFoundError } from '#kernel';
import { timeSchema, worded, wordingOf } from '#support';
import { type Text, text } from '#verification/core';

/** A posted form's text fields, to fill it in again if it is refused. */
export type Values = Partial<Record<string, string>>;

export interface Refusal {
  status: number;
  message: Text;
  values: Values;
  /** The ticked boxes of each name. */
  ticked: Partial<Record<string, unknown[]>>;
}

/** A browser sends a date and a time to the minute, with no zone. The desk works in UTC. */
export const minuteSchema = z
  .string()
  .transform((minute) => `${minute}:00Z`)
  .pipe(timeSchema);

/** A field left blank counts as left out. */
export function parseForm<T>(schema: z.ZodType<T>, body: unknown): T {
  const filled = Object.entries(Object(body) as object).filter(([, value]) => value !== '');
  const parsed = schema.safeParse(Object.fromEntries(filled));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(faultOf);
  const inWords = (language: keyof Text): string =>
    [...new Set(faults.map((fault) => fault[language]))].join(' ');
  throw worded(InputError, text(inWords('en'), inWords('es')));
}

/** The fields that a visitor types into get plain words; the rest are named as the API names them. */
function faultOf(issue: z.core.$ZodIssue): Text {
  const [field = ''] = issue.path;
  if (field === 'email')
    return text(
      'Give an e-mail address such as name@example.org.',
      'Indica una dirección de correo como nombre@example.org.',
    );
  if (field !== 'message')
    return text(`${describeIssues({ issues: [issue] })}.`, `El campo «${String(field)}» no es válido.`);
  if (issue.code !== 'too_big') return text('Write a message.', 'Escribe un mensaje.');
  return text(
    `The message can have ${issue.maximum} characters at most.`,
    `El mensaje puede tener ${issue.maximum} caracteres como máximo.`,
  );
}

/** What to show above a form that the sender can mend, so that nothing they typed is lost. Other errors go on. */
export function refusalOf(error: unknown, body: unknown): Refusal {
  if (error instanceof NotFoundError || !(error instanceof InputError || error instanceof ConflictError))
    throw error;
  const fields = Object.entries<unknown>(Object(body) as Record<string, unknown>);
  return {
    status: error instanceof InputError ? 400 : 409,
    message: wordingOf(error),
    values: Object.fromEntries(
      fields.filter((field): field is [string, string] => typeof field[1] === 'string'),
    ),
    ticked: Object.fromEntries(fields.map(([name, value]) => [name, [value].flat()])),
  };
}
