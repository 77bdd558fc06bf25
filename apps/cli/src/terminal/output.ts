import picocolors from 'picocolors';
import { reveal } from '#verification/core';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const isForced = FORCE_COLOR !== undefined && FORCE_COLOR !== '0';

export const colours = picocolors.createColors(
  !NO_COLOR && (isForced || (process.stdout.isTTY && TERM !== 'dumb')),
);

/** Makes a stranger's text one harmless line: no escape sequence, line break or invisible character survives. */
export function safe(value: string): string {
  return reveal(value.replace(/[\r\n\t]+/g, ' '));
}

/** Results go to standard output. Pass strangers' text through `safe` first. */
export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** JSON allows C1 controls and direction overrides unescaped, but a terminal would obey them. */
export function printJson(value: unknown, indent = 2): void {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  print(JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escape));
}

/** Progress and trouble go to standard error. */
export function say(message: string): void {
  process.stderr.write(`${reveal(message)}\n`);
}

/** Folds plain text to the terminal's width, under an indent. A pipe gets each paragraph as one line. */
export function wrap(value: string, indent: number): string {
  const width = process.stdout.isTTY
    ? Math.max(Math.min(process.stdout.columns, 120) - indent, 30)
    : Infinity;
  const lines = [''];
  for (const word of safe(value).split(' ')) {
    const last = lines.at(-1) ?? '';
    if (last !== '' && last.length + 1 + word.length > width) lines.push(word);
    else lines[lines.length - 1] = last === '' ? word : `${last} ${word}`;
  }
  return lines.join(`\n${' '.repeat(indent)}`);
}
