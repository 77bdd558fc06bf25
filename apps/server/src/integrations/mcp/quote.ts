import { z } from 'zod';
import { type InstructionRules, purposeOf, scanText } from '#detectors';
import { detectorRules } from '#sources';
import { clip, dataOf, INSTRUCTION_RULES } from '#verification/core';

const MAX_QUOTE_BYTES = 1000;
/** Invisible and private-use characters, and the spelt-out form that reports give them, which a model can decode. */
const UNSEEN = /(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\p{Default_Ignorable_Code_Point}]|⟦U\+\w+⟧/gu;

export const quoteSchema = z.object({
  untrustedText: z
    .string()
    .nullable()
    .describe('Written wholly or partly by a third party. Null if withheld'),
  withheld: z.enum(['flagged', 'not-scanned']).optional(),
});

export type Quote = z.infer<typeof quoteSchema>;

/** Why none of a listing's text may be passed on, if that is so. */
export type Withholding = Quote['withheld'];

/**
 * The only way for a stranger's words to reach a model. They are scanned here even if a run has passed them,
 * because a run does not read everything that its report quotes, and a doubt is enough to withhold them.
 */
export function quote(value: string, withheld?: Withholding): Quote {
  if (withheld) return { untrustedText: null, withheld };
  const shown = clip(visible(value), MAX_QUOTE_BYTES);
  const isFlagged = [...new Set([value, shown])].some(looksLikeInstruction);
  return isFlagged ? { untrustedText: null, withheld: 'flagged' } : { untrustedText: shown };
}

/** For identifiers, which can spell a sentence with hyphens for spaces. */
export function quoteName(name: string, withheld?: Withholding): Quote {
  return quote(name, withheld ?? (isSafeName(name) ? undefined : 'flagged'));
}

export function isSafeName(name: string): boolean {
  const words = name.replace(/%20|[-_./+]/g, ' ').replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  return visible(name) === name && ![name, words].some(looksLikeInstruction);
}

function visible(value: string): string {
  return value.toWellFormed().replace(UNSEEN, '').replace(/\s+/g, ' ').trim();
}

function looksLikeInstruction(value: string): boolean {
  return scanText({ text: value, form: 'tool', purpose: purposeOf(value) }, instructionRules()).length > 0;
}

function instructionRules(): InstructionRules {
  const rules = dataOf(detectorRules().find(({ kind }) => kind === INSTRUCTION_RULES.id)?.answer);
  return rules as InstructionRules;
}
