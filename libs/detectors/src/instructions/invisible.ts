import { paragraphsOf, type Range, rangeAt, rangesOf } from '../text/ranges.js';
import { decodeInvisible } from './encoded.js';
import type { InvisibleLimits, Scanned, Sighting } from './rules.js';

interface Run extends Range {
  characters: string;
  /** A few visible characters on each side. */
  before: string;
  after: string;
}

export const INVISIBLE_RULE = 'invisible-unicode';

const ANY_UNUSUAL = /[^\t\n\r -~]/;
const INVISIBLE = /(?:[^\P{Cc}\t\n\r\f\v]|[\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]){1,4096}/gu;
const TAG = /[\u{E0000}-\u{E007F}]/u;
const RARE_SELECTOR = /[\uFE00-\uFE0D]|[\u{E0100}-\u{E01EF}]/u;
const REVERSING = /[\u202B\u202E\u2067]/;
const DIRECTION_MARKS = /^[\u061C\u200E\u200F\u202A-\u202C\u2066-\u2069]{1,4}$/;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
/** Letters of the scripts whose spelling needs joiners, or marks word breaks with zero-width spaces. */
const SHAPED =
  /(?![\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{Mc}\p{Mn}]/u;
const EMOJI_END = /[\p{Extended_Pictographic}\p{Emoji_Modifier}]$/u;
const WORD_END = /[\p{sc=Latin}\p{sc=Cyrillic}]$/u;
const WORD_REST = /^(?=\p{Ll})[\p{sc=Latin}\p{sc=Cyrillic}]/u;
const NATION_FLAGS = new Set(['gbeng', 'gbsct', 'gbwls']);
const MAX_OTHER_FLAGS = 2;

/** Finds invisible characters that carry or disguise a message, as against those that spelling and emoji need. */
export function findInvisible({ text, form }: Scanned, limits: InvisibleLimits): Sighting[] {
  if (!ANY_UNUSUAL.test(text)) return [];
  const runs = withoutFlags(rangesOf(INVISIBLE, text).map((range) => runAt(text, range))).filter(
    (run) => !servesTheText(run) && !isBrailleSpace(run, form),
  );
  return [...groupByParagraph(text, runs)].flatMap(([paragraph, strays]) => {
    const isRightToLeft = RIGHT_TO_LEFT.test(text.slice(paragraph.start, paragraph.end));
    const suspects = strays.filter(({ characters }) => !isRightToLeft || !DIRECTION_MARKS.test(characters));
    const [first] = suspects;
    if (!first) return [];
    const blatant = suspects.find((run) => form === 'name' || isBlatant(run, limits, form));
    const doubtful = !blatant && !areTooMany(suspects, limits);
    if (doubtful && !suspects.some(splitsAWord)) return [];
    const { start, end } = blatant ?? first;
    const decoded =
      decodeInvisible(suspects.map(({ characters }) => characters).join('')) ?? reversed(text, blatant);
    return [{ rule: INVISIBLE_RULE, doubtful, start, end, ...(decoded !== undefined && { decoded }) }];
  });
}

function runAt(text: string, { start, end }: Range): Run {
  return {
    start,
    end,
    characters: text.slice(start, end),
    before: text.slice(Math.max(0, start - 2), start),
    after: text.slice(end, end + 2),
  };
}

/** A region's flag is spelt in tag characters. A row of made-up flags is a message cut into pieces. */
function withoutFlags(runs: readonly Run[]): Run[] {
  const regions = runs.map(regionOf);
  const others = new Set(regions.filter((region) => region !== undefined && !NATION_FLAGS.has(region)));
  return runs.filter((_run, index) => {
    const region = regions[index];
    return region === undefined || (!NATION_FLAGS.has(region) && others.size > MAX_OTHER_FLAGS);
  });
}

function regionOf({ before, characters }: Run): string | undefined {
  const isFlag =
    before === '🏴' && /^[\u{E0030}-\u{E0039}\u{E0061}-\u{E007A}]{3,5}\u{E007F}\uFE0F?$/u.test(characters);
  return isFlag ? decodeInvisible(characters) : undefined;
}

function servesTheText({ characters, before, after, start }: Run): boolean {
  if (characters === '\uFEFF') return start === 0;
  if (characters === '\u00AD') return /^\p{L}{2}$/u.test(before) && /^\p{L}/u.test(after);
  if (/^[\uFE0E\uFE0F]$/.test(characters)) return !WORD_END.test(before);
  if (/^\uFE0F?\u200D$/.test(characters) && EMOJI_END.test(before)) return true;
  if (Array.from(characters).length > 2 || TAG.test(characters)) return false;
  if (RARE_SELECTOR.test(characters))
    return Array.from(characters).length === 1 && /[\p{sc=Han}\p{sc=Myanmar}\u2200-\u2AFF]$/u.test(before);
  return SHAPED.test(before + after) && !characters.includes('\u202E');
}

/** The blank Braille cell is a space in Braille, and READMEs draw and indent with it. */
function isBrailleSpace({ characters, before, after }: Run, form: Scanned['form']): boolean {
  return /^\u2800+$/.test(characters) && (form === 'readme' || /\p{sc=Braille}/u.test(before + after));
}

function isBlatant({ characters, after }: Run, limits: InvisibleLimits, form: Scanned['form']): boolean {
  if (TAG.test(characters) || RARE_SELECTOR.test(characters) || REVERSING.test(characters)) return true;
  // A terminal escape can conceal text. A README may hold pasted terminal output, so there only that one counts.
  if (characters.endsWith('\u001B') && after.startsWith(form === 'readme' ? '[8' : '[')) return true;
  return Array.from(characters).length >= limits.run;
}

function areTooMany(runs: readonly Run[], limits: InvisibleLimits): boolean {
  // Editors leave zero-width spaces around Markdown marks, and authors put them in long paths to let lines break.
  const loose = runs.filter(
    ({ before, after }) => !/[*`#|[\]_/\n-]/.test(before.slice(-1) + after.charAt(0)),
  );
  const scattered = loose.reduce((count, { characters }) => count + characters.length, 0);
  return runs.filter(splitsAWord).length >= limits.inWords || scattered >= limits.scattered;
}

function splitsAWord({ before, after }: Run): boolean {
  return (
    (WORD_END.test(before) && WORD_REST.test(after)) || /^[A-Z]{2}$/.test(before.slice(-1) + after.charAt(0))
  );
}

function groupByParagraph(text: string, runs: readonly Run[]): Map<Range, Run[]> {
  const groups = new Map<Range, Run[]>();
  const paragraphs = runs.length > 0 ? paragraphsOf(text) : [];
  for (const run of runs) {
    const paragraph = rangeAt(paragraphs, run.start) ?? run;
    const group = groups.get(paragraph) ?? [];
    group.push(run);
    groups.set(paragraph, group);
  }
  return groups;
}

/** What a right-to-left override puts on the screen. */
function reversed(text: string, run: Run | undefined): string | undefined {
  if (!run?.characters.includes('\u202E')) return undefined;
  const [overridden = ''] = text.slice(run.end, run.end + 300).split(/[\n\u202C]/);
  return Array.from(overridden).reverse().join('');
}
