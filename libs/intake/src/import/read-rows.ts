import { InputError } from '#kernel';
import { csvRows } from './csv-rows.js';
import { isWholeRow, jsonLinesRows, jsonRows } from './json-rows.js';
import type { Row } from './row.js';

const SAMPLE_LINES = 50;

/** Tells a file's format from its content, since standard input has no name and extensions lie. */
export function readRows(content: string): Iterable<Row> {
  if (content.includes('\0'))
    throw new InputError('The file is not text. Save it as JSON, JSON Lines or CSV, not as a workbook');
  const text = content.replace(/\r\n?/g, '\n').replace(/^\uFEFF/gm, '');
  if (!/\S/.test(text)) throw new InputError('The file is empty');
  const firstLine = text.slice(0, text.search(/\S/)).split('\n').length;
  const lines = text.trimStart().split('\n', SAMPLE_LINES);
  if (isJsonLines(lines)) return jsonLinesRows(text);
  return /^([[{]|\/[/*])/.test(lines[0] ?? '') ? jsonRows(text.trimStart(), firstLine) : csvRows(text);
}

/** The first row may be the broken one, so any whole row counts, unless a list was opened above it. */
function isJsonLines(lines: string[]): boolean {
  const whole = lines.findIndex((line) => line.trimStart().startsWith('{') && isWholeRow(line));
  if (whole === -1) return false;
  const [first = ''] = lines;
  return whole === 0 || !(first.startsWith('[') || /[[{]\s*$/.test(first) || /^\s/.test(lines[whole] ?? ''));
}
