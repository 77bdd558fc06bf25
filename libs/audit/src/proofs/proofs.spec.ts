import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { InputError } from '#kernel';
import { damaged, unlessRefused } from '../../../../tests/support/generated.js';
import { openCheckpoint, signCheckpoint } from './checkpoint.js';
import { openHandover, signHandover, withSuccessors } from './handover.js';
import { consistencyProof, Frontier, inclusionProof, leafHash, nodeHash } from './merkle.js';
import { ProofError } from './proof-error.js';
import { openNote, parseVerifierKey, signerOf, signNote } from './signed-note.js';
import { provesConsistency, provesInclusion } from './verify-proof.js';

const SIZE = 70;
const leaves = Array.from({ length: SIZE }, (_, index) => leafHash(Buffer.from(String(index))));
const frontier = new Frontier();
const nodes = leaves.flatMap((leaf) => frontier.add(leaf));
const read = (level, index) => nodes.find((node) => node.level === level && node.index === index).hash;
const headAt = (size) => ({ size, root: Frontier.of(read, size).root() });
const orderedPair = fc
  .tuple(fc.integer({ min: 1, max: SIZE }), fc.integer({ min: 1, max: SIZE }))
  .map((pair) => pair.sort((a, b) => a - b));

/** The definition, with none of the bookkeeping. */
function rootOf(hashes) {
  if (hashes.length === 1) return hashes[0];
  const split = 2 ** Math.ceil(Math.log2(hashes.length) - 1);
  return nodeHash(rootOf(hashes.slice(0, split)), rootOf(hashes.slice(split)));
}

describe('the tree', () => {
  it('has at every size the root that RFC 9162 defines', () => {
    for (let size = 1; size <= SIZE; size++) expect(headAt(size).root).toEqual(rootOf(leaves.slice(0, size)));
  });

  it('proves each leaf in its own place, and no other leaf there', () => {
    fc.assert(
      fc.property(orderedPair, ([place, size]) => {
        const proof = inclusionProof(read, place - 1, size);
        expect(provesInclusion(leaves[place - 1], place - 1, proof, headAt(size))).toBe(true);
        expect(provesInclusion(leaves[place % SIZE], place - 1, proof, headAt(size))).toBe(false);
      }),
    );
  });

  it('proves that it grew from each earlier tree, and from no other', () => {
    fc.assert(
      fc.property(orderedPair, ([older, size]) => {
        const proof = consistencyProof(read, older, size);
        expect(provesConsistency(headAt(older), headAt(size), proof)).toBe(true);
        expect(provesConsistency({ size: older, root: Buffer.alloc(32) }, headAt(size), proof)).toBe(false);
      }),
    );
  });

  it('proves leaves beyond 32 bits', () => {
    const levels = [leaves[0]];
    while (levels.length < 45) levels.push(nodeHash(levels.at(-1), levels.at(-1)));
    const uniform = (level) => levels[level];
    const [index, size] = [2 ** 40 + 5, 2 ** 41 + 77];
    const head = { size, root: Frontier.of(uniform, size).root() };
    expect(provesInclusion(leaves[0], index, inclusionProof(uniform, index, size), head)).toBe(true);
  });
});

describe('signed notes', () => {
  const [first, second, third] = [1, 2, 3].map((seed) => signerOf('example.com/log', Buffer.alloc(32, seed)));

  it('open under a published key, whoever else signed', () => {
    expect(openNote(signNote('a\n\nb\n', second, first), [parseVerifierKey(first.encoded)])).toBe('a\n\nb\n');
    expect(openCheckpoint(signCheckpoint(headAt(5), first), [first])).toEqual({
      origin: 'example.com/log',
      ...headAt(5),
    });
  });

  it.each([
    ['another key', signNote('text\n', second), 'no signature by the given key'],
    ['altered text', signNote('text\n', first).replace('text', 'next'), 'does not match'],
    ['a control character', signNote('te\txt\n', first), 'not a signed note'],
    ['loose base64', signNote('text\n', first).replace('=\n', '\n'), 'malformed'],
  ])('are refused with %s', (_, note, fault) => {
    expect(() => openNote(note, [first])).toThrow(fault);
  });

  it.each([
    `example.com/log\n05\n${'A'.repeat(43)}=\n`,
    'example.com/log\n5\nAAAA\n',
    `other\n5\n${'A'.repeat(43)}=\n`,
  ])('are no checkpoint of this log if they say %j', (text) =>
    expect(() => openCheckpoint(signNote(text, first), [first])).toThrow('checkpoint'),
  );

  it('give back any text that was signed, even one that looks like a signature', () => {
    const piece = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('\n', signNote('a\n', second)));
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const text = `${pieces.join('')}\n`;
        expect(openNote(signNote(text, first), [first])).toBe(text);
      }),
    );
  });

  it.each([
    ['checkpoint', signCheckpoint(headAt(5), first), (note) => openCheckpoint(note, [first]), ProofError],
    ['handover', signHandover(first, second), openHandover, ProofError],
    ['verifier key', first.encoded, parseVerifierKey, InputError],
  ])('are refused after any damage to a %s', (_, whole, open, refusal) => {
    fc.assert(
      fc.property(damaged(fc.constant(whole)), (text) => {
        expect(unlessRefused(refusal, () => open(text)) !== null).toBe(text === whole);
      }),
      { numRuns: 300 },
    );
  });

  it('pass trust on to later keys only, and only if both keys signed', () => {
    const notes = [signHandover(second, third), signHandover(first, second)];
    const trustedFrom = (key) => withSuccessors(key, notes.map(openHandover)).map(({ encoded }) => encoded);
    expect(trustedFrom(first)).toEqual([first.encoded, second.encoded, third.encoded]);
    expect(trustedFrom(third)).toEqual([third.encoded]);
    expect(() => openHandover(signNote(openNote(notes[1], [first]), second))).toThrow('no signature');
  });
});
