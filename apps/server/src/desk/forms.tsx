import type { ComponentChildren, VNode } from 'preact';
import { Notice, Stranger, useT } from '../site/ui/index.js';
import type { Refusal, Values } from './posted-form.js';

export function Refused({ refusal }: { refusal: Refusal | undefined }): VNode | null {
  const t = useT();
  if (!refusal) return null;
  return (
    <div role="alert">
      <Notice tone="bad" title={t('That was not sent', 'No se ha enviado')}>
        <Stranger text={t(refusal.message)} />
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
