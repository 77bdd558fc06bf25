import { hash } from 'node:crypto';
import { configure } from 'safe-stable-stringify';

/** Sorted keys and JavaScript's own numbers are all that RFC 8785 adds to JSON. */
const sortedJson = configure({ strict: true });

/** RFC 8785. Pass plain JSON only, with strangers' text repaired by `wellFormed`. */
export function canonicalJson(value: unknown): string {
  const text = sortedJson(value);
  if (text === undefined) throw new TypeError('The value has no JSON form');
  if (withoutLoneSurrogates(text) !== text) throw new TypeError('Canonical JSON allows no lone surrogate');
  return text;
}

export function sha256(content: string | Uint8Array): string {
  return `sha256:${hash('sha256', content, 'hex')}`;
}

export function digestOf(value: unknown): string {
  return sha256(canonicalJson(value));
}

/** A plain JSON copy without lone surrogates or infinite numbers, which canonical JSON forbids. */
export function wellFormed<T>(value: T): T {
  return JSON.parse(withoutLoneSurrogates(JSON.stringify(value))) as T;
}

function withoutLoneSurrogates(json: string): string {
  // JSON.stringify escapes a surrogate only when it stands alone.
  if (!json.includes('\\ud')) return json;
  return json.replace(/\\(?:ud[89a-f][0-9a-f]{2}|.)/g, (escape) => (escape.length === 6 ? '\uFFFD' : escape));
}
