import { parse } from 'csv-parse/sync';

export interface CsvRecord {
  line: number;
  cells: string[];
}

/** Of delimiters that are equally common, the one least likely to be part of a value comes first. */
const DELIMITERS = ['\t', ';', '|', ','];
const PASTED_INVISIBLES = /\p{Cf}/gu;
const SAMPLE_LINES = 100;
const OPTIONS = { relax_column_count: true, relax_quotes: true, record_delimiter: '\n' };

/** The records that hold anything, with their cells trimmed. Comment lines and Excel's `sep=` line are left out. */
export function csvRecords(text: string): CsvRecord[] {
  const delimiter = /^"?sep=(.)"?\n/i.exec(text)?.[1] ?? commonestDelimiter(text);
  const records: CsvRecord[] = [];
  let line = 1;
  for (const cells of parseTable(text, delimiter)) {
    records.push({ line, cells: cells.map(cleanCell) });
    line += cells.join('').split('\n').length;
  }
  return records.filter(({ cells }) => cells.some(Boolean) && !/^(#(?!$)|sep=)/i.test(cells[0] ?? ''));
}

/** Quotes are still there if the cell was padded outside them, or if a word processor curled them. */
function cleanCell(cell: string): string {
  return cell
    .replace(PASTED_INVISIBLES, '')
    .trim()
    .replace(/^["“](.*)["”]$/, '$1');
}

function commonestDelimiter(text: string): string {
  const lines = text.split('\n', SAMPLE_LINES).map((line) => line.replace(/"[^"]*"/g, ''));
  const counts = DELIMITERS.map((delimiter) => lines.filter((line) => line.includes(delimiter)).length);
  return DELIMITERS[counts.indexOf(Math.max(...counts))] ?? ',';
}

/** A quote that is never closed would swallow the rest of the file, so each line is then read alone. */
function parseTable(text: string, delimiter: string): string[][] {
  return (
    tryParse(text, delimiter) ??
    text.split('\n').map((line) => tryParse(line, delimiter)?.[0] ?? line.split(delimiter))
  );
}

function tryParse(text: string, delimiter: string): string[][] | null {
  try {
    return parse(text, { ...OPTIONS, ltrim: delimiter !== '\t', delimiter });
  } catch {
    return null;
  }
}
