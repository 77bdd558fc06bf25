import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';

/** RFC 8785. Pass plain JSON only, with strangers' text repaired by `wellFormed`. */
export function canonicalJson(value: unknown): string {
  const text = canonicalize(value);
  if (text === undefined) throw new TypeError('The value has no JSON form');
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
  const json = JSON.stringify(value);
  // JSON.stringify escapes a surrogate only when it stands alone.
  const repaired = json.includes('\\ud')
    ? json.replace(/\\(?:ud[89a-f][0-9a-f]{2}|.)/g, (escape) => (escape.length === 6 ? '\uFFFD' : escape))
    : json;
  return JSON.parse(repaired) as T;
}
