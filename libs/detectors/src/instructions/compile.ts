import { memoise } from '../memoise.js';
import { type ConceptFinder, SENTENCE_EDGE } from './concepts.js';
import { Lexicon } from './lexicon.js';
import { parsePattern, type Pattern } from './patterns.js';
import type { InstructionRules, Signal } from './rules.js';
import { Sieve } from './sieve.js';

export interface CompiledSignal extends Omit<Signal, 'patterns'> {
  patterns: Pattern[];
}

export interface CompiledRules extends ConceptFinder, Pick<InstructionRules, 'thresholds'> {
  compounds: Map<string, Pattern[]>;
  signals: CompiledSignal[];
}

/** Throws if a pattern is malformed or names a concept that nothing defines. */
export const compile = memoise((rules: InstructionRules): CompiledRules => {
  const compounds = new Map(
    sortedEntries(rules.compounds).map(([name, sources]) => [name, sources.map(parsePattern)]),
  );
  const signals = sortedEntries(rules.signals).map(([, signal]) => ({
    ...signal,
    patterns: signal.patterns.map(parsePattern),
  }));
  const named = [...compounds.values(), ...signals.map(({ patterns }) => patterns)]
    .flat()
    .flatMap(({ first, steps }) => [first, ...steps.map(({ concept }) => concept)]);
  assertDefined(named, rules);
  for (const choice of named.filter((name) => name.includes('|')))
    compounds.set(choice, choice.split('|').map(parsePattern));
  const sieve = new Sieve(
    signals.flatMap(({ patterns }) => patterns),
    compounds,
    SENTENCE_EDGE,
  );
  return {
    sieve,
    lexicon: new Lexicon(rules.vocabularies, (concept) => sieve.idOf(concept)),
    shapes: sortedEntries(rules.shapes).map(([name, sources]) => [name, new RegExp(sources.join('|'), 'gi')]),
    anyShape: new RegExp(Object.values(rules.shapes).flat().join('|'), 'i'),
    compounds,
    signals,
    thresholds: rules.thresholds,
  };
});

/** Stored evidence has its keys sorted, and a replay must break ties as the run did. */
function sortedEntries<Value>(record: Record<string, Value>): [string, Value][] {
  return Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));
}

function assertDefined(named: readonly string[], rules: InstructionRules): void {
  const tables = [...Object.values(rules.vocabularies), rules.shapes, rules.compounds];
  const defined = new Set([SENTENCE_EDGE, ...tables.flatMap((table) => Object.keys(table))]);
  const unknown = named.flatMap((name) => name.split('|')).find((concept) => !defined.has(concept));
  if (unknown !== undefined) throw new SyntaxError(`A pattern names the unknown concept "${unknown}"`);
}
