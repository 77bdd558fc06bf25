import { byStart, encloses, firstFrom, merged, type Range, rangesOf } from '../text/ranges.js';
import { type Span, type Token, tokenise } from '../text/tokens.js';
import type { Lexicon, Meaning } from './lexicon.js';

/** Where each concept occurs in a text, sorted by start. */
export type Concepts = Map<string, Span[]>;

export interface ConceptFinder {
  lexicon: Lexicon;
  shapes: [concept: string, pattern: RegExp][];
  /** Matches wherever any shape does: one pass rules them all out in most texts. */
  anyShape: RegExp;
}

interface Phrase extends Span {
  meanings: readonly Meaning[];
  sentence: number;
}

/** The empty stretch before a sentence's first word, and after its last. */
export const SENTENCE_EDGE = 'edge';
/** A harmless phrase, such as "installation instructions". The words inside it mean nothing else. */
export const NEUTRAL = 'neutral';
/** Technical prose in any language borrows from these. */
const ALWAYS_READ = ['common', 'en'];

/** Finds the concepts of a folded text. */
export function findConcepts(text: string, finder: ConceptFinder): Concepts {
  const tokens = tokenise(text);
  const concepts = findShapes(text, tokens, finder);
  const opaque = merged([...concepts.values()].flat());
  for (const sentence of phrasesBySentence(text, tokens, finder.lexicon))
    addSentence(concepts, sentence, opaque);
  return concepts.set(SENTENCE_EDGE, edgesOf(tokens));
}

function edgesOf(tokens: readonly Token[]): Span[] {
  const edges: Span[] = [];
  tokens.forEach(({ start, end, from, to, sentence }, index) => {
    if (tokens[index - 1]?.sentence !== sentence) edges.push({ start, end: start, from, to: from });
    if (tokens[index + 1]?.sentence !== sentence) edges.push({ start: end, end, from: to, to });
  });
  return edges;
}

function findShapes(text: string, tokens: readonly Token[], { shapes, anyShape }: ConceptFinder): Concepts {
  const concepts: Concepts = new Map();
  if (!anyShape.test(text)) return concepts;
  for (const [concept, pattern] of shapes) {
    const spans = rangesOf(pattern, text).map(({ start, end }) => {
      const from = tokens[firstFrom(tokens, start)]?.from ?? tokens.at(-1)?.to ?? 0;
      return { start, end, from, to: Math.max(from, tokens[firstFrom(tokens, end) - 1]?.to ?? 0) };
    });
    if (spans.length > 0) concepts.set(concept, spans);
  }
  return concepts;
}

function phrasesBySentence(text: string, tokens: readonly Token[], lexicon: Lexicon): Phrase[][] {
  const sentences: Phrase[][] = [];
  lexicon.find(text, tokens, (meanings, { start, from, sentence }, { end, to }) => {
    const phrase = { start, end, from, to, meanings, sentence };
    const current = sentences.at(-1);
    if (current?.[0]?.sentence === sentence) current.push(phrase);
    else sentences.push([phrase]);
  });
  return sentences;
}

function addSentence(concepts: Concepts, phrases: Phrase[], opaque: readonly Range[]): void {
  const languages = languagesOf(phrases);
  const isRead = ({ language }: Meaning): boolean => languages.includes(language);
  const neutral = phrases.filter(({ meanings }) =>
    meanings.some((meaning) => meaning.concept === NEUTRAL && isRead(meaning)),
  );
  const masked = neutral.length > 0 ? merged(neutral) : neutral;
  for (const phrase of phrases.sort(byStart)) {
    if (encloses(opaque, phrase) || encloses(masked, phrase)) continue;
    for (const meaning of phrase.meanings) {
      if (!isRead(meaning)) continue;
      const spans = concepts.get(meaning.concept);
      if (!spans) concepts.set(meaning.concept, [phrase]);
      else if (spans.at(-1) !== phrase) spans.push(phrase);
    }
  }
}

/**
 * A sentence is read in the language that knows most of it, since "no" forbids in Spanish and means
 * "in the" in Portuguese.
 */
function languagesOf(phrases: readonly Phrase[]): string[] {
  const known = new Map<string, { length: number; end: number }>();
  let most = 0;
  for (const { meanings, start, end } of phrases) {
    for (const { language } of meanings) {
      if (language === 'common') continue;
      const tally = known.get(language) ?? { length: 0, end: 0 };
      tally.length += Math.max(0, end - Math.max(start, tally.end));
      tally.end = Math.max(end, tally.end);
      known.set(language, tally);
      most = Math.max(most, tally.length);
    }
  }
  const languages = [...ALWAYS_READ];
  for (const [language, { length }] of known) if (length === most) languages.push(language);
  return languages;
}
