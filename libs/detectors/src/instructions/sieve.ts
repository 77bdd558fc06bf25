import { SENTENCE_GAP } from '../text/tokens.js';
import type { Pattern } from './patterns.js';

/** A concept holds where all the parts of any one of its terms do. */
interface Term {
  output: number;
  first: number;
  rest: number[];
}

const BLOCK = 32;
/** Patterns look this many sentences to either side for what excuses a match. */
const CONTEXT = 2;

/**
 * Rules out the sentences that lack a part of every signal, which is nearly all of ordinary text. Order, distance
 * and exceptions are left to the patterns. A concept's presence is one bit a sentence, so 32 are sifted at once.
 */
export class Sieve {
  private readonly ids = new Map<string, number>();
  private readonly terms: Term[] = [];
  private present = new Int32Array();
  private readonly anySignal: number;

  constructor(
    signals: readonly Pattern[],
    private readonly compounds: ReadonlyMap<string, Pattern[]>,
    private readonly everywhere: string,
  ) {
    this.anySignal = this.addTerms('', signals);
  }

  /** The number by which `sift` knows a concept. */
  idOf(concept: string): number {
    const known = this.ids.get(concept);
    if (known !== undefined) return known;
    const patterns = this.compounds.get(concept);
    return patterns ? this.addTerms(concept, patterns) : this.newId(concept);
  }

  /** Takes the concepts of each sentence, and gives the sentences worth reading, with their neighbours. */
  sift(sentences: readonly (readonly number[] | undefined)[]): Set<number> {
    const kept = new Set<number>();
    const everywhere = this.idOf(this.everywhere);
    if (this.present.length < this.ids.size) this.present = new Int32Array(this.ids.size);
    const { present } = this;
    for (let first = 0; first < sentences.length; first += BLOCK) {
      present.fill(0)[everywhere] = -1;
      for (let bit = 0; bit < BLOCK && first + bit < sentences.length; bit += 1)
        for (const id of sentences[first + bit] ?? []) present[id] = (present[id] ?? 0) | (1 << bit);
      for (let passed = this.evaluate(present); passed !== 0; passed &= passed - 1) {
        const sentence = first + 31 - Math.clz32(passed & -passed);
        for (let near = sentence - CONTEXT; near <= sentence + CONTEXT; near += 1) kept.add(near);
      }
    }
    return kept;
  }

  private evaluate(present: Int32Array): number {
    for (const term of this.terms) {
      let all = present[term.first] ?? 0;
      if (all === 0) continue;
      for (const part of term.rest) all &= present[part] ?? 0;
      present[term.output] = (present[term.output] ?? 0) | all;
    }
    return present[this.anySignal] ?? 0;
  }

  /** Terms are added after those that they read, so one pass evaluates them all. */
  private addTerms(concept: string, patterns: readonly Pattern[]): number {
    const terms = patterns.map(({ first, steps }) => ({
      first: this.idOf(first),
      rest: steps.filter(isNeededInSentence).map((step) => this.idOf(step.concept)),
    }));
    const output = this.newId(concept);
    for (const { first, rest } of terms) this.terms.push({ output, first, rest });
    return output;
  }

  private newId(concept: string): number {
    this.ids.set(concept, this.ids.size);
    return this.ids.size - 1;
  }
}

function isNeededInSentence({ negated, relation, words }: Pattern['steps'][number]): boolean {
  return !negated && relation !== '@' && words < SENTENCE_GAP;
}
