import { describe, expect, it } from '@jest/globals';
import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { MAX_JSON_DEPTH, parseJson } from './json.js';

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

describe("parsing strangers' JSON", () => {
  it('stops at the nesting limit, below which a value can be hashed', () => {
    expect(canonicalize(parseJson(nested(MAX_JSON_DEPTH)).value)).toBe(nested(MAX_JSON_DEPTH));
    expect(parseJson(nested(MAX_JSON_DEPTH + 1))).toEqual({ ok: false, reason: 'too-deep' });
  });

  it('does not count brackets in strings, nor lose its place after a backslash', () => {
    expect(parseJson(JSON.stringify(['"' + '['.repeat(999)])).ok).toBe(true);
    expect(parseJson(`["\\\\",${nested(999)}]`)).toEqual({ ok: false, reason: 'too-deep' });
  });

  it('repairs invalid UTF-8, lone surrogates and infinite numbers', () => {
    expect(parseJson(Buffer.from('\xef\xbb\xbf"a\xff"', 'latin1')).value).toBe('a\ufffd');
    expect(parseJson('{"\\ud800":["\\udc00",1e999]}').value).toEqual({ '\ufffd': ['\ufffd', null] });
  });

  it('keeps both values when two broken keys are repaired alike', () => {
    expect(Object.values(parseJson('{"\\ud800":"a","\\ud801":"b"}').value)).toEqual(['a', 'b']);
  });

  it('reads ordinary JSON unchanged, and refuses the rest', () => {
    fc.assert(fc.property(fc.json(), (json) => expect(parseJson(json).value).toEqual(JSON.parse(json))));
    expect(parseJson('{"a')).toEqual({ ok: false, reason: 'invalid' });
  });
});
