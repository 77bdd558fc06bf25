import { fold } from '../text/fold.js';
import { type Token, tokenise } from '../text/tokens.js';
import type { Vocabulary } from './rules.js';

export interface Meaning {
  concept: string;
  language: string;
}

type OnPhrase = (meanings: readonly Meaning[], first: Token, last: Token) => void;

const ROOT = 0;
const ALPHABET_SIZE = 4096;
const ENDING = '*';
const MAX_ENDING_LENGTH = 6;
/** The letter that each digit from 0 to 7 can stand in for. */
const DIGITS_AS_LETTERS = 'oizeasgt';

/**
 * Every phrase of every language in one trie. Phrases are kept without their spaces, so a word that is split
 * or spaced out still matches. No walk is longer than the longest phrase, so time is linear in the text.
 */
export class Lexicon {
  private readonly letters = new Uint16Array(0x10000);
  private letterCount = 0;
  private readonly edges = new Map<number, number>();
  /** By node: where to go on after skipping the rest of the word. */
  private readonly afterEnding: number[] = [ROOT];
  private readonly meanings: (Meaning[] | null)[] = [null];

  constructor(vocabularies: Record<string, Vocabulary>) {
    for (let code = 0x61; code <= 0x7a; code += 1) this.letters[code - 0x20] = this.letterFor(code);
    for (const [language, vocabulary] of Object.entries(vocabularies))
      for (const [concept, lines] of Object.entries(vocabulary))
        for (const phrase of phrasesOf(lines)) this.add(phrase, { concept, language });
  }

  /** Reports every phrase in the text, overlapping ones too, in the order in which they start. */
  find(text: string, tokens: readonly Token[], onPhrase: OnPhrase): void {
    const arrive = (node: number, first: Token, last: Token, index: number): void => {
      const meanings = this.meanings[node];
      if (meanings) onPhrase(meanings, first, last);
      walk(node, first, index + 1);
    };
    const walk = (from: number, first: Token, index: number): void => {
      const token = tokens[index];
      if (token?.sentence !== first.sentence) return;
      let node: number | undefined = from;
      for (let offset = token.start; offset < token.end; offset += 1) {
        node = this.follow(node, text.charCodeAt(offset));
        if (node === undefined) return;
        const skipped = this.afterEnding[node];
        if (skipped && token.end - offset - 1 <= MAX_ENDING_LENGTH) arrive(skipped, first, token, index);
      }
      arrive(node, first, token, index);
    };
    tokens.forEach((token, index) => walk(ROOT, token, index));
  }

  private follow(node: number, code: number): number | undefined {
    const next = this.edges.get(node * ALPHABET_SIZE + (this.letters[code] ?? 0));
    if (next !== undefined || code < 0x30 || code > 0x37) return next;
    return this.follow(node, DIGITS_AS_LETTERS.charCodeAt(code - 0x30));
  }

  private add(phrase: string, meaning: Meaning): void {
    let node = ROOT;
    phrase.split(ENDING).forEach((part, index) => {
      if (index > 0) node = this.afterEnding[node] ||= this.newNode();
      for (const { start, end } of tokenise(part))
        for (let offset = start; offset < end; offset += 1) node = this.child(node, part.charCodeAt(offset));
    });
    (this.meanings[node] ??= []).push(meaning);
  }

  private child(node: number, code: number): number {
    const key = node * ALPHABET_SIZE + this.letterFor(code);
    const child = this.edges.get(key) ?? this.newNode();
    this.edges.set(key, child);
    return child;
  }

  private letterFor(code: number): number {
    return (this.letters[code] ||= ++this.letterCount);
  }

  private newNode(): number {
    this.afterEnding.push(ROOT);
    return this.meanings.push(null) - 1;
  }
}

function phrasesOf(lines: readonly string[]): string[] {
  return fold(lines.join(', ')).text.split(', ').flatMap(expand);
}

function expand(phrase: string): string[] {
  const open = phrase.indexOf('(');
  const close = phrase.indexOf(')', open);
  if (open === -1 || close === -1) return [phrase];
  const tails = expand(phrase.slice(close + 1));
  return phrase
    .slice(open + 1, close)
    .split('|')
    .flatMap((choice) => tails.map((tail) => phrase.slice(0, open) + choice + tail));
}
