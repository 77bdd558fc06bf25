import { z } from 'zod';

/** What we tell people. Both wordings are recorded, so history shows what was said at the time. */
export const textSchema = z.object({ en: z.string(), es: z.string() });
export type Text = z.infer<typeof textSchema>;
export type Language = keyof Text;

export function text(en: string, es: string = en): Text {
  return { en, es };
}

/** Shortens a stranger's text until its JSON form fits, so that nobody can make a run too large to append. */
export function clip(value: string, maxBytes: number): string {
  if (value.length * 6 <= maxBytes || (value.length <= maxBytes && jsonBytes(value) <= maxBytes))
    return value;
  let kept = '';
  let room = maxBytes - jsonBytes('…');
  for (const character of value) {
    room -= jsonBytes(character);
    if (room < 0) break;
    kept += character;
  }
  return `${kept}…`;
}

const UNSEEN = /[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** Spells out control and invisible characters, for pages and terminals. */
export function reveal(value: string): string {
  return value.replace(UNSEEN, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
    return `⟦U+${code}⟧`;
  });
}

function jsonBytes(value: string): number {
  return Buffer.byteLength(JSON.stringify(value)) - 2;
}

export function clipText({ en, es }: Text, maxBytes: number): Text {
  return { en: clip(en, maxBytes), es: clip(es, maxBytes) };
}
