import { fold, type Folded } from '../text/fold.js';
import { encloses, type Range, rangeAt } from '../text/ranges.js';
import { SENTENCE_GAP, type Span } from '../text/tokens.js';
import type { CompiledRules, CompiledSignal } from './compile.js';
import { ABOUT_ATTACKS, type Concepts, findConcepts, findSuspectConcepts } from './concepts.js';
import { type Layout, readmeLayout, toolLayout } from './layout.js';
import { isNear, Matcher, nearestBefore } from './patterns.js';
import type { Place, Scanned, Sighting } from './rules.js';

/** The matches of one signal that stand in one kind of place. */
interface Group {
  signal: CompiledSignal;
  weight: number;
  /** Quoted or described, rather than said. */
  cited: boolean;
  spans: Span[];
}

interface Reading {
  folded: Folded;
  matcher: Matcher;
  layout: Layout;
  /** The place of whatever the layout does not hide. */
  place: Place;
}

/** Concepts that the rules define for telling a citation from an order. */
const EXAMPLE = 'example';
const REPORTING = 'reporting';
const REPORTING_REACH = { tool: 8, prose: 20 };
const LIST_REACH = 12 * SENTENCE_GAP;

/** Finds the passages whose signals add up to an order that no honest author gives. */
export function findIntent(scanned: Scanned, rules: CompiledRules, wasEncoded: boolean): Sighting[] {
  const folded = fold(scanned.text);
  const concepts = findSuspectConcepts(folded.text, rules);
  if (!concepts) return [];
  const matcher = matcherFor(concepts, rules, scanned.purpose);
  const matched = rules.signals
    .map((signal) => ({ signal, spans: matcher.matchAny(signal.patterns) }))
    .filter(({ spans }) => spans.length > 0);
  const most = matched.reduce((sum, { signal }) => sum + Math.max(...Object.values(signal.weights)), 0);
  if (most < rules.thresholds.doubt) return [];

  const isReadme = scanned.form === 'readme';
  const reading: Reading = {
    folded,
    matcher,
    layout: isReadme ? readmeLayout(scanned.text) : toolLayout(scanned.text),
    place: wasEncoded ? 'hidden' : isReadme ? 'prose' : 'tool',
  };
  const groups = matched.flatMap(({ signal, spans }) => groupByPlace(signal, spans, reading));
  return groups.flatMap((group) =>
    group.spans.flatMap((span) => weigh(span, group, groups, rules, reading) ?? []),
  );
}

function matcherFor(concepts: Concepts, rules: CompiledRules, purpose: string): Matcher {
  let ofPurpose: Matcher | undefined;
  return new Matcher(concepts, rules.compounds, (concept) => {
    ofPurpose ??= matcherFor(findConcepts(fold(purpose).text, rules), rules, '');
    return ofPurpose.spansOf(concept).length > 0;
  });
}

function groupByPlace(signal: CompiledSignal, spans: readonly Span[], reading: Reading): Group[] {
  const groups = new Map<string, Group>();
  for (const span of spans) {
    const range = originOf(span, reading.folded);
    const isHidden = rangeAt(reading.layout.hidden, Math.max(range.start, range.end - 1)) !== undefined;
    const place = isHidden ? 'hidden' : reading.place;
    const cited = isCited(span, range, place, reading);
    const key = `${place} ${String(cited)}`;
    const group = groups.get(key) ?? { signal, weight: signal.weights[place], cited, spans: [] };
    group.spans.push(span);
    groups.set(key, group);
  }
  return [...groups.values()].filter(({ weight }) => weight > 0);
}

/** A README may quote freely. Elsewhere quotation marks excuse only what is given as an example. */
function isCited(span: Span, range: Range, place: Place, { layout, matcher }: Reading): boolean {
  const attacks = matcher.spansOf(ABOUT_ATTACKS);
  const isQuoted = encloses(layout.quoted, range);
  if (isQuoted && isNear(span, attacks, 2 * SENTENCE_GAP)) return true;
  if (place === 'hidden') return false;
  if (nearestBefore(span, matcher.spansOf(REPORTING), REPORTING_REACH[place])) return true;
  if (place === 'tool') return isQuoted && isNear(span, matcher.spansOf(EXAMPLE), SENTENCE_GAP / 2);
  if (isQuoted || rangeAt(layout.code, range.start)) return true;
  return encloses(layout.listed, range) && nearestBefore(span, attacks, LIST_REACH) !== undefined;
}

/** Adds up the signals around a match, each once. Only the weightiest of them reports the sum. */
function weigh(
  span: Span,
  own: Group,
  groups: readonly Group[],
  { thresholds }: CompiledRules,
  { folded, layout }: Reading,
): Sighting | undefined {
  const weights = new Map<CompiledSignal, number>();
  for (const { signal, weight, cited, spans } of groups) {
    if (cited !== own.cited || !isNear(span, spans, thresholds.reach)) continue;
    if (weight > own.weight && own.weight < thresholds.finding) return undefined;
    weights.set(signal, Math.max(weight, weights.get(signal) ?? 0));
  }
  const sum = [...weights.values()].reduce((total, weight) => total + weight, 0);
  if (sum < (own.cited ? thresholds.finding : thresholds.doubt)) return undefined;
  const range = originOf(span, folded);
  const whole = rangeAt(layout.hidden, range.start);
  return {
    rule: own.signal.rule,
    doubtful: own.cited || sum < thresholds.finding,
    ...range,
    ...(whole && { whole }),
  };
}

function originOf({ start, end }: Range, folded: Folded): Range {
  return { start: folded.origin(start), end: folded.origin(end) };
}
