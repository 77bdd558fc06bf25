import type { ComponentChildren, VNode } from 'preact';
import type { z } from 'zod';
import { ConflictError, InputError, NotFoundError, parseInput } from '#kernel';
import { Notice, Stranger, useT } from '../site/ui/index.js';

/** A posted form's text fields, to fill it in again if it is refused. */
export type Values = Partial<Record<string, string>>;

export interface Refusal {
  status: number;
  message: string;
  values: Values;
}

/** A field left blank counts as left out. */
export function parseForm<T>(schema: z.ZodType<T>, body: unknown): T {
  const filled = Object.entries(Object(body) as object).filter(([, value]) => value !== '');
  return parseInput(schema, Object.fromEntries(filled), 'Form');
}

/** What to show above a form that the sender can mend, so that nothing they typed is lost. Other errors go on. */
export function refusalOf(error: unknown, body: unknown): Refusal {
  if (error instanceof NotFoundError || !(error instanceof InputError || error instanceof ConflictError))
    throw error;
  const values = Object.entries(Object(body) as object).filter(([, value]) => typeof value === 'string');
  return {
    status: error instanceof InputError ? 400 : 409,
    message: error.message,
    values: Object.fromEntries(values),
  };
}

export function Refused({ refusal }: { refusal: Refusal | undefined }): VNode | null {
  const t = useT();
  if (!refusal) return null;
  return (
    <div role="alert">
      <Notice tone="bad" title={t('That was not sent', 'No se ha enviado')}>
        <Stranger text={refusal.message} />
      </Notice>
    </div>
  );
}

interface FieldProps {
  name: string;
  label: string;
  /** Needed where a page has two fields of one name. */
  id?: string;
  hint?: string;
  value?: string;
  optional?: boolean;
}

export function Input({
  type = 'text',
  ...field
}: FieldProps & { type?: 'text' | 'email' | 'date' | 'datetime-local' }): VNode {
  const { name, id = name, value, optional = false } = field;
  // Preact types each kind of input apart, and takes no union of kinds.
  const kind = { type } as { type: 'text' };
  return (
    <Field {...field}>
      <input id={id} name={name} {...kind} value={value} required={!optional} />
    </Field>
  );
}

export function TextArea({ limit, ...field }: FieldProps & { limit: number }): VNode {
  const { name, id = name, value, optional = false } = field;
  return (
    <Field {...field}>
      <textarea id={id} name={name} value={value} maxLength={limit} required={!optional} />
    </Field>
  );
}

export type Options = readonly (readonly [value: string, label: string])[];

export function Select({ options, ...field }: FieldProps & { options: Options }): VNode {
  const { name, id = name } = field;
  return (
    <Field {...field}>
      <select id={id} name={name}>
        {options.map(([value, label]) => (
          <option value={value} selected={value === field.value}>
            {label}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Hidden({ fields }: { fields: Values }): VNode {
  return (
    <>
      {Object.entries(fields).map(([name, value]) => (
        <input type="hidden" name={name} value={value} />
      ))}
    </>
  );
}

/** What someone wrote, line breaks kept. */
export function Quoted({ text }: { text: string }): VNode {
  return (
    <blockquote>
      <Stranger text={text.replaceAll('\r\n', '\n')} />
    </blockquote>
  );
}

function Field({
  name,
  id = name,
  label,
  hint,
  children,
}: FieldProps & { children: ComponentChildren }): VNode {
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children}
      {hint && <span class="hint">{hint}</span>}
    </div>
  );
}
