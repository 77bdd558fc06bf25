import { z } from 'zod';
import { readConfig } from '#kernel';
import { textSchema } from '#verification/core';

const count = z.int().positive();
const terms = z.array(z.string().regex(/^[a-z0-9]+( [a-z0-9]+)?$/, 'must be one or two lower-case words'));

const rulesSchema = z.object({
  nameRule: z.object({
    points: z.object({ word: count, weakWord: count }),
    nameFactor: count,
    minPoints: count,
    /** A longer description goes on to how the server is built and what it works with. */
    summaryLength: count,
  }),
  toolRule: z.object({ templateSetSize: count, minTools: count, minLead: count, minPercent: count }),
  genericWords: terms,
  /** Phrases in which a category's word means something else, such as "health check". */
  ignoredPhrases: terms,
  categories: z.array(
    z.object({ id: z.string(), title: textSchema, topic: z.boolean(), words: terms, weakWords: terms }),
  ),
});

export interface Mention {
  category: string;
  /** Whether tool names can give this category. */
  topic: boolean;
  strength: 'word' | 'weakWord';
}

interface Vocabulary {
  rules: z.infer<typeof rulesSchema>;
  /** By word or two-word phrase, in the singular and the plural. Null is known to mean nothing. */
  meanings: Map<string, Mention | null>;
  /** The first words of the phrases, so that most words cost no second look-up. */
  openers: Set<string>;
}

let loaded: Vocabulary | undefined;

export function vocabulary(): Vocabulary {
  return (loaded ??= load());
}

/** The distinct terms of a text that refer to a category, in order. A phrase wins over its own words. */
export function mentionsIn(value: string): Set<Mention> {
  const { meanings, openers } = vocabulary();
  const words = wordsOf(value);
  const mentions = new Set<Mention>();
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    const next = words[index + 1] ?? '';
    let meaning = openers.has(word) ? meanings.get(`${word} ${next}`) : undefined;
    if (meaning === undefined) meaning = meanings.get(word);
    else index++;
    if (meaning) mentions.add(meaning);
  }
  return mentions;
}

function wordsOf(value: string): string[] {
  const runs =
    value
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[a-z0-9]+/gi) ?? [];
  return runs.flatMap((run) => (run === run.toLowerCase() ? run : splitAtCapitals(run)));
}

/** `searchFlights` is two words, but `GitHub` stays one, even inside a name, because the vocabulary knows it. */
function splitAtCapitals(run: string): string[] {
  const { meanings } = vocabulary();
  if (meanings.has(run.toLowerCase())) return [run.toLowerCase()];
  const words: string[] = [];
  for (const part of run.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+/g) ?? []) {
    const joined = (words.at(-1) ?? '') + part.toLowerCase();
    if (meanings.has(joined)) words.splice(-1, 1, joined);
    else words.push(part.toLowerCase());
  }
  return words;
}

function load(): Vocabulary {
  const rules = readConfig('categories.json', rulesSchema);
  const meanings = new Map<string, Mention | null>();
  const define = (term: string, meaning: Mention | null): void => {
    meanings.set(term, meaning).set(pluralOf(term), meaning);
  };
  for (const { id: category, topic, words, weakWords } of rules.categories) {
    for (const term of weakWords) define(term, { category, topic, strength: 'weakWord' });
    for (const term of words) define(term, { category, topic, strength: 'word' });
  }
  for (const term of [...rules.genericWords, ...rules.ignoredPhrases]) define(term, null);
  const phrases = [...meanings.keys()].filter((term) => term.includes(' '));
  return { rules, meanings, openers: new Set(phrases.map((phrase) => phrase.replace(/ .*/, ''))) };
}

function pluralOf(term: string): string {
  if (/[^aeiou]y$/.test(term)) return `${term.slice(0, -1)}ies`;
  return /(s|x|ch|sh)$/.test(term) ? `${term}es` : `${term}s`;
}
