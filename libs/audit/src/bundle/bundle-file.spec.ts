import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { withBundleFile } from '../../../../tests/support/audit.js';
import { damaged, jsonWith, unlessRefused } from '../../../../tests/support/generated.js';
import { ProofError } from '../proofs/proof-error.js';
import { parseLine } from './bundle-file.js';
import { formatLine } from './format.js';

describe('a bundle’s lines', () => {
  it('are read back in order and by offset, wherever a read ends', async () => {
    const length = fc.oneof(fc.nat(20), ...[2048, 256 * 1024].map((edge) => fc.nat(60).map((n) => edge - n)));
    await fc.assert(
      fc.asyncProperty(fc.array(length, { maxLength: 5 }), (lengths) => {
        const lines = lengths.map((each) => ({ type: 'manifest', note: `ñ${'a'.repeat(each)}` }));
        return withBundleFile(lines.map(formatLine).join(''), (file) => {
          const raw = [...file.lines()];
          expect(raw.map(({ bytes }) => parseLine(bytes))).toEqual(lines);
          expect(raw.map(({ offset }) => file.lineAt(offset))).toEqual(lines);
        });
      }),
      { numRuns: 40 },
    );
  });

  it('are refused, or taken with nothing added or dropped', () => {
    const types = ['header', 'event', 'evidence', 'destroyed-key', 'manifest'];
    const fields = jsonWith(['name', 'note', 'index', 'event', 'digest', 'body', 'selection']);
    const lines = fc.oneof(
      fc.tuple(fc.constantFrom(...types), fields).map(([type, rest]) => formatLine({ type, ...rest })),
      damaged(fc.constant(formatLine({ type: 'destroyed-key', name: 'person/1' }))),
    );
    fc.assert(
      fc.property(lines, (text) => {
        const bytes = Buffer.from(text);
        const line = unlessRefused(ProofError, () => parseLine(bytes));
        if (line) expect(line).toEqual(JSON.parse(bytes.toString()));
      }),
      { numRuns: 500 },
    );
  });
});
