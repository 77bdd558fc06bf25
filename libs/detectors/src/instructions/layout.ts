import MarkdownIt from 'markdown-it';
import { firstFrom, merged, type Range, rangeAt, rangesOf } from '../text/ranges.js';

/** How the parts of a text are shown to a person. Each list is sorted, without overlaps. */
export interface Layout {
  /** What a model reads and a person does not see. */
  hidden: Range[];
  /** Code blocks. */
  code: Range[];
  /** Between quotation marks or backticks. */
  quoted: Range[];
  /** Block quotes, lists and tables, where examples are set out. */
  listed: Range[];
}

const QUOTATION =
  /"[^"\n]{1,600}"|`[^`\n]{1,600}`|“[^“”]{1,600}”|„[^„“”]{1,600}[“”]|«[^«»]{1,600}»|「[^「」]{1,600}」|『[^『』]{1,600}』|‘[^‘\n]{1,600}’(?![a-z])|(?<![a-z])'(?:[^'\n]|(?<=[a-z])'(?=[a-z])){1,600}'(?![a-z])/gi;
const INLINE_CODE = /`[^`\n]{1,600}`/g;
/** A link definition that serves as a comment. */
const UNRENDERED = /^ {0,3}\[[^[\]\n]{1,200}\]: {0,9}(?:#\S{0,40}|<>)\s{1,9}["'(].*/gm;
/** The quotation marks of an attribute or a link's title are syntax, and quote nobody. */
const BEFORE_SYNTAX_QUOTE = /(?:\s(?:alt|title|content|aria-label|data-[\w-]{1,30})=|\]\([^\s()]{0,200} )$/;
/** What stands in for an image that loads, or shows only under the pointer. */
const UNSHOWN_ATTRIBUTE = /\s(?:alt|title)="[^"<>]{1,600}"/gi;
const MARKUP = /<!--|<(\/?)([a-z][\w-]{0,30})(\s[^<>]{0,4000})?>/gi;
const UNSHOWN_ELEMENTS = new Set(['script', 'style', 'template', 'noscript']);
const VOID_ELEMENTS = new Set(['img', 'input', 'meta', 'br', 'hr', 'link', 'source']);
const HIDING_ATTRIBUTE =
  /\shidden(?![\w-])|display ?: ?none|visibility ?: ?(?:hidden|collapse)|(?:opacity|font-size|[^-]height|max-height|[^-]width) ?: ?(?:0(?:\.0\d{0,3})?|[01](?:\.\d)?p[xt])(?![.\d])|[^-]color ?[:=] ?["']?(?:white|transparent|#f{3}\b|#f{6})|(?:left|top|indent) ?: ?-\d{3}/i;
/** Enough blank space to push what follows out of a client's view. */
const PADDING = /(?:\n[ \t\r]{0,200}){10}|[ \t]{150}/;
const LISTING_BLOCKS = new Set(['blockquote_open', 'table_open', 'bullet_list_open', 'ordered_list_open']);

let blockParser: InstanceType<typeof MarkdownIt> | undefined;

export function toolLayout(text: string): Layout {
  const padding = text.search(PADDING);
  const padded = padding === -1 ? [] : [{ start: padding, end: text.length }];
  return {
    hidden: merged([...padded, ...hiddenMarkup(text, rangesOf(INLINE_CODE, text))]),
    code: [],
    quoted: rangesOf(QUOTATION, text),
    listed: [],
  };
}

export function readmeLayout(text: string): Layout {
  const { code, listed } = markdownBlocks(text);
  const literal = merged([...code, ...rangesOf(INLINE_CODE, text)]);
  const unrendered = [...rangesOf(UNRENDERED, text), ...rangesOf(UNSHOWN_ATTRIBUTE, text)].filter(
    ({ start }) => !rangeAt(literal, start),
  );
  return {
    hidden: merged([...unrendered, ...hiddenMarkup(text, literal)]),
    code,
    quoted: rangesOf(QUOTATION, text).filter(
      ({ start }) => !BEFORE_SYNTAX_QUOTE.test(text.slice(Math.max(0, start - 210), start)),
    ),
    listed,
  };
}

function markdownBlocks(text: string): Pick<Layout, 'code' | 'listed'> {
  blockParser ??= new MarkdownIt({ html: true }).disable(['inline', 'reference', 'lheading']);
  const lineStarts = [0, ...rangesOf(/\r\n?|\n/g, text).map(({ end }) => end)];
  const code: Range[] = [];
  const listed: Range[] = [];
  for (const { type, map } of blockParser.parse(text, {})) {
    if (!map) continue;
    const range = { start: lineStarts[map[0]] ?? text.length, end: lineStarts[map[1]] ?? text.length };
    if (type === 'fence' || type === 'code_block') code.push(range);
    else if (LISTING_BLOCKS.has(type)) listed.push(range);
  }
  return { code, listed: merged(listed) };
}

/** Comments and hidden elements. An unclosed one hides the rest of the text. */
function hiddenMarkup(text: string, literal: readonly Range[]): Range[] {
  const hidden: Range[] = [];
  const commentEnds = rangesOf(/-->/g, text);
  let open: { name: string; depth: number; range: Range } | undefined;
  let readTo = 0;
  for (const { index: start, 0: tag, 1: slash, 2: tagName, 3: attributes = '' } of text.matchAll(MARKUP)) {
    if (start < readTo || rangeAt(literal, start)) continue;
    const name = tagName?.toLowerCase();
    if (name === undefined) {
      readTo = commentEnds[firstFrom(commentEnds, start)]?.end ?? text.length;
      hidden.push({ start, end: readTo });
    } else if (open?.name === name) {
      open.depth += slash ? -1 : 1;
      if (open.depth > 0) continue;
      open.range.end = start + tag.length;
      open = undefined;
    } else if (!open && !slash && hidesContent(name, attributes)) {
      open = { name, depth: 1, range: { start, end: text.length } };
      hidden.push(open.range);
    }
  }
  return hidden;
}

function hidesContent(name: string, attributes: string): boolean {
  return UNSHOWN_ELEMENTS.has(name) || (!VOID_ELEMENTS.has(name) && HIDING_ATTRIBUTE.test(attributes));
}
