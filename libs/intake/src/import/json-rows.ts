import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { InputError } from '#kernel';
import { isObject, readServerJson } from '#verification/core';
import { spansOf } from './json-spans.js';
import { type Row, rowOrRejection } from './row.js';

/** The forgiving parser is recursive, so it only gets rows of a size that could be a listing. */
const MAX_FORGIVEN_LENGTH = 1_000_000;
/** How the registry writes a page without rows. */
const EMPTY_PAGE = /^\{\s*"servers"\s*:\s*null/;

/** Reads a server.json, an array, a registry page, or several of those one after another. */
export function* jsonRows(text: string, firstLine = 1): Generator<Row> {
  for (const span of spansOf(text)) {
    const line = firstLine + span.line;
    if (EMPTY_PAGE.test(span.text)) continue;
    yield rowOrRejection(line, () => ({
      line,
      type: 'server',
      server: readServerJson(parseRow(span.text, line), 'import'),
    }));
  }
}

/** Each line stands alone, so one that is cut short does not swallow the next. */
export function* jsonLinesRows(text: string): Generator<Row> {
  for (const [index, content] of text.split('\n').entries()) {
    const line = index + 1;
    if (/^\s*($|#|\/\/)/.test(content)) continue;
    if (/^\s*[[{]/.test(content))
      yield* isWholeRow(content) ? jsonRows(content, line) : rejectedOnce(jsonRows(content, line));
    else yield { line, type: 'rejected', reason: 'it is not a JSON object' };
  }
}

/** Whether a line holds a whole server.json, registry row or page. */
export function isWholeRow(line: string): boolean {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) && ['name', 'server', 'servers'].some((key) => key in value);
  } catch {
    return false;
  }
}

/** The pieces of one broken line are one fault. */
function* rejectedOnce(rows: Iterable<Row>): Generator<Row> {
  let isRejected = false;
  for (const row of rows) {
    if (row.type !== 'rejected' || !isRejected) yield row;
    isRejected ||= row.type === 'rejected';
  }
}

function parseRow(text: string, line: number): unknown {
  if (text === '') throw new InputError('the list is never closed, so the file may be cut short');
  try {
    return JSON.parse(text);
  } catch {
    return parseForgiving(text, line);
  }
}

/** Allows the comments and trailing commas that editors allow, and says where any other fault is. */
function parseForgiving(text: string, line: number): unknown {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text.slice(0, MAX_FORGIVEN_LENGTH), errors, { allowTrailingComma: true });
  } catch {
    throw new InputError('it is not valid JSON: it is nested too deeply');
  }
  const [first] = errors;
  if (!first) return value;
  const fault = printParseErrorCode(first.error)
    .replace(/(?<!^)[A-Z]/g, ' $&')
    .toLowerCase();
  const at = line + text.slice(0, first.offset).split('\n').length - 1;
  throw new InputError(`it is not valid JSON: ${fault} on line ${at}`);
}
