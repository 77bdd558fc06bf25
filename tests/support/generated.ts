import fc from 'fast-check';

/** Any JSON whose objects use these keys, so that a parser gets past its first field. */
export function jsonWith(keys, leaves = []) {
  const leaf = fc.oneof(fc.jsonValue({ maxDepth: 0 }), fc.constantFrom('', '\ud800', ...leaves));
  return fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 4 }, leaf, tie('object'), fc.array(tie('value'), { maxLength: 3 })),
    object: fc.dictionary(fc.constantFrom('__proto__', ...keys), tie('value'), { maxKeys: 4 }),
  })).object;
}

/** One of `texts`, with a few characters cut out, put in, or both. It can come out unchanged. */
export function damaged(texts) {
  const inserted = fc.oneof(
    fc.constantFrom('', ...'\n\r\0 "\\{}[],:+=-', '\ud800'),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  return fc.tuple(texts, fc.noBias(fc.nat()), fc.nat(4), inserted).map(([text, place, cut, piece]) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + piece + text.slice(at + cut);
  });
}

/** What `read` gives, or null if it refuses with an error of this class. Any other error fails the test. */
export function unlessRefused(refusal, read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof refusal) return null;
    throw error;
  }
}
