import { memoise } from '../memoise.js';
import { editDistance } from './edit-distance.js';

export interface LookAlikeRules {
  /** Words that say nothing of which package is meant. The rest of a name is its distinctive part. */
  genericWords: string[];
  /** The shortest distinctive part at which one edit, two edits, or punctuation alone accuses. */
  minDistinctive: { oneEdit: number; twoEdits: number; punctuation: number };
  /** The shortest name, and distinctive part, at which one slip in a generic word accuses. */
  genericSlip: { minName: number; minDistinctive: number };
  /** A changed word of this length or more is innocent if it is a real word. */
  minRealWord: number;
}

export interface NameList {
  names: string[];
}

export interface Comparison {
  /** Whether names that differ in punctuation alone are different packages, as on npm. */
  punctuationCounts: boolean;
  /** The popular names of the package's own registry. */
  popular: NameList;
  /** The names whose words are taken for real words. */
  dictionary: NameList;
  rules: LookAlikeRules;
}

export interface LookAlike {
  popular: string;
  /** `scope` is the same name with or without a scope, which is worth a note and no more. */
  difference: 'one-edit' | 'two-edits' | 'punctuation' | 'scope';
}

interface Entry {
  name: string;
  /** One bit for each letter that occurs. An edit changes at most two, which rules out most names at once. */
  letters: number;
}

const MAX_EDITS = 2;
const GRAVEST_FIRST: LookAlike['difference'][] = ['punctuation', 'one-edit', 'two-edits', 'scope'];

const indexOf = memoise(({ names }: NameList) => ({
  names: new Set(names),
  entries: names.map((name): Entry => ({ name, letters: lettersOf(name) })),
}));
const realWordsOf = memoise(({ names }: NameList) => new Set(wordsOf(names.join(' '))));

/** The popular names that a name could be taken for, nearest first. Owners are for the caller to compare. */
export function findLookAlikes(name: string, comparison: Comparison): LookAlike[] {
  const { names, entries } = indexOf(comparison.popular);
  if (names.has(name)) return [];
  const letters = lettersOf(name);
  const found: LookAlike[] = [];
  for (const entry of entries) {
    if (bitCount(letters ^ entry.letters) > 2 * MAX_EDITS) continue;
    if (letters !== entry.letters && Math.abs(name.length - entry.name.length) > MAX_EDITS) continue;
    const difference = differenceOf(name, entry.name, comparison);
    if (difference) found.push({ popular: entry.name, difference });
  }
  return found.sort((a, b) => GRAVEST_FIRST.indexOf(a.difference) - GRAVEST_FIRST.indexOf(b.difference));
}

export function isPopular(name: string, popular: NameList): boolean {
  return indexOf(popular).names.has(name);
}

function differenceOf(name: string, popular: string, comparison: Comparison): LookAlike['difference'] | null {
  const { rules } = comparison;
  const scope = scopeOf(name);
  if (scope !== null && scope === scopeOf(popular)) return null;
  const isScopedAlike = (scope === null) === (scopeOf(popular) === null);
  if (wordsOf(name).join('') === wordsOf(popular).join('')) {
    if (!isScopedAlike) return 'scope';
    const isLongEnough = distinctiveLength(popular, rules) >= rules.minDistinctive.punctuation;
    if (comparison.punctuationCounts) return isLongEnough ? 'punctuation' : null;
  }
  const edits = editDistance(name, popular, MAX_EDITS);
  if (edits > MAX_EDITS || !isScopedAlike || !isNearEnough(name, popular, edits, rules)) return null;
  if (changesOnlyToRealWords(name, popular, comparison)) return null;
  return edits === 1 ? 'one-edit' : 'two-edits';
}

function isNearEnough(name: string, popular: string, edits: number, rules: LookAlikeRules): boolean {
  const distinctive = distinctiveLength(popular, rules);
  if (edits > 1) return distinctive >= rules.minDistinctive.twoEdits;
  if (distinctive >= rules.minDistinctive.oneEdit) return true;
  const { minName, minDistinctive } = rules.genericSlip;
  return popular.length >= minName && distinctive >= minDistinctive && losesGenericWord(name, popular, rules);
}

/** `mssql-mcp` is another product than `mysql-mcp`, but `mcp-sever-git` is no other kind of server. */
function changesOnlyToRealWords(name: string, popular: string, { dictionary, rules }: Comparison): boolean {
  if (losesGenericWord(name, popular, rules)) return false;
  const changed = wordsMissingFrom(popular, name);
  const realWords = realWordsOf(dictionary);
  return (
    changed.length > 0 && changed.every((word) => word.length >= rules.minRealWord && realWords.has(word))
  );
}

function losesGenericWord(name: string, popular: string, { genericWords }: LookAlikeRules): boolean {
  return wordsMissingFrom(name, popular).some((word) => genericWords.includes(word));
}

/** The words of `other` that `name` lacks, counting repeats. */
function wordsMissingFrom(name: string, other: string): string[] {
  const missing = wordsOf(other);
  for (const word of wordsOf(name)) if (missing.includes(word)) missing.splice(missing.indexOf(word), 1);
  return missing;
}

function distinctiveLength(name: string, { genericWords }: LookAlikeRules): number {
  return genericWords.reduce((rest, word) => rest.replaceAll(word, ''), wordsOf(name).join('')).length;
}

function wordsOf(name: string): string[] {
  return name.toLowerCase().match(/[^\s@/._-]+/g) ?? [];
}

function scopeOf(name: string): string | null {
  return /^@([^/]+)\//.exec(name)?.[1] ?? null;
}

function lettersOf(name: string): number {
  let letters = 0;
  for (let index = 0; index < name.length; index += 1) {
    const letter = (name.charCodeAt(index) | 0x20) - 0x61;
    if (letter >= 0 && letter < 26) letters |= 1 << letter;
  }
  return letters;
}

function bitCount(bits: number): number {
  let count = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) count += 1;
  return count;
}
