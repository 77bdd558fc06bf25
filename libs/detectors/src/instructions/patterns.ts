import { byStart, firstFrom } from '../text/ranges.js';
import type { Span } from '../text/tokens.js';
import type { Concepts } from './concepts.js';

/**
 * A pattern is a concept and then steps, such as `dismiss >3 guidance !<2 not`. A step names where another
 * concept must be, within so many words of what has matched so far:
 *
 * - `>` after it, `<` before it, `~` on either side: the match grows to include it;
 * - `^` where a verb's object stands: after it, or before it in a sentence that shows `verb-last`;
 * - `=` on either side or inside: the match stays as it is;
 * - `@` in the tool's purpose.
 *
 * `!` turns a step into its opposite, and `a|b` is either concept.
 */
export interface Pattern {
  first: string;
  steps: Step[];
}

interface Step {
  negated: boolean;
  relation: string;
  words: number;
  concept: string;
}

const OPERATOR = /^(!?)([<>~^=@])(\d*)$/;
/** Spans are sorted by start, so the one that ends nearest may lie a few places back. */
const LOOK_BACK = 6;
const VERB_LAST = 'verb-last';
const CLAUSE_WORDS = 12;
const NONE: readonly Span[] = [];

export function parsePattern(source: string): Pattern {
  const [first = '', ...rest] = source.split(' ');
  const steps: Step[] = [];
  for (let index = 0; index < rest.length; index += 2) {
    const [, negated, relation, words] = OPERATOR.exec(rest[index] ?? '') ?? [];
    const concept = rest[index + 1];
    if (!relation || !concept)
      throw new SyntaxError(`The pattern "${source}" breaks at step ${index / 2 + 1}`);
    steps.push({ negated: negated === '!', relation, words: Number(words), concept });
  }
  return { first, steps };
}

/** Matches patterns against one text, working out each compound at most once. */
export class Matcher {
  constructor(
    private readonly concepts: Concepts,
    private readonly compounds: ReadonlyMap<string, Pattern[]>,
    private readonly purposeHas: (concept: string) => boolean,
  ) {}

  spansOf(concept: string): readonly Span[] {
    const known = this.concepts.get(concept);
    if (known) return known;
    const patterns = this.compounds.get(concept);
    if (!patterns) return NONE;
    const spans = this.matchAny(patterns);
    this.concepts.set(concept, spans);
    return spans;
  }

  matchAny(patterns: readonly Pattern[]): Span[] {
    let spans: Span[] = [];
    for (const pattern of patterns) {
      const matches = this.match(pattern);
      if (matches.length > 0) spans = spans.concat(matches);
    }
    return spans.length > 1 ? distinct(spans) : spans;
  }

  private match({ first, steps }: Pattern): readonly Span[] {
    let spans = this.spansOf(first);
    for (const step of steps) {
      if (spans.length === 0) break;
      spans = this.take(step, spans);
    }
    return spans;
  }

  private take(step: Step, spans: readonly Span[]): readonly Span[] {
    if (step.relation === '@') return this.purposeHas(step.concept) === step.negated ? NONE : spans;
    const others = this.spansOf(step.concept);
    if (others.length === 0) return step.negated ? spans : NONE;
    const kept: Span[] = [];
    for (const span of spans) {
      const before = this.looksBack(step, span) ? nearestBefore(span, others, step.words) : undefined;
      const after = step.relation === '<' ? undefined : nearestAfter(span, others, step.words);
      if (step.negated || step.relation === '=') {
        const isNear = Boolean(before ?? after) || (step.relation === '=' && overlaps(span, others));
        if (isNear !== step.negated) kept.push(span);
        continue;
      }
      if (before) kept.push(join(before, span));
      if (after) kept.push(join(span, after));
    }
    return kept;
  }

  private looksBack({ relation }: Step, span: Span): boolean {
    return relation === '^' ? isNear(span, this.spansOf(VERB_LAST), CLAUSE_WORDS) : relation !== '>';
  }
}

function nearestAfter(span: Span, others: readonly Span[], words: number): Span | undefined {
  const next = others[firstFrom(others, span.end)];
  return next && next.from - span.to <= words ? next : undefined;
}

export function nearestBefore(span: Span, others: readonly Span[], words: number): Span | undefined {
  const last = firstFrom(others, span.start + 1) - 1;
  let nearest: Span | undefined;
  for (let index = last; index >= 0 && index > last - LOOK_BACK; index -= 1) {
    const other = others[index];
    if (other && other.end <= span.start && other.end >= (nearest?.end ?? 0)) nearest = other;
  }
  return nearest && span.from - nearest.to <= words ? nearest : undefined;
}

export function isNear(span: Span, others: readonly Span[], words: number): boolean {
  return (
    Boolean(nearestBefore(span, others, words) ?? nearestAfter(span, others, words)) || overlaps(span, others)
  );
}

function overlaps(span: Span, others: readonly Span[]): boolean {
  const next = firstFrom(others, span.end);
  return others.slice(Math.max(0, next - LOOK_BACK), next).some(({ end }) => end > span.start);
}

function join(first: Span, second: Span): Span {
  return { start: first.start, end: second.end, from: first.from, to: second.to };
}

function distinct(spans: Span[]): Span[] {
  return spans.sort(byStart).filter((span, index) => {
    const previous = spans[index - 1];
    return !previous || byStart(previous, span) !== 0;
  });
}
