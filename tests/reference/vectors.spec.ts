import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import {
  consistencyProof,
  Frontier,
  inclusionProof,
  leafHash,
  openNote,
  parseVerifierKey,
  provesConsistency,
  provesInclusion,
} from '#audit/verifier';
import { canonicalJson, packagePath } from '#kernel';

const vectors = (name) =>
  JSON.parse(readFileSync(packagePath('..', 'shared', 'vectors', `${name}.json`), 'utf8'));
const bytes = (base64) => Buffer.from(base64 ?? '', 'base64');
const hashes = (proof) => (proof ?? []).map(bytes);
const happy = (cases) => cases.filter(({ name }) => /^\d+\/happy-path$/.test(name));

const tree = vectors('merkle-tree');
const frontier = new Frontier();
const roots = [frontier.root()];
const nodes = tree.leavesHex.flatMap((leaf) => {
  const completed = frontier.add(leafHash(Buffer.from(leaf, 'hex')));
  roots.push(frontier.root());
  return completed;
});
const read = (level, index) => nodes.find((node) => node.level === level && node.index === index).hash;

describe('the Merkle tree', () => {
  it('gives the published leaf hashes and roots', () => {
    expect(tree.leavesHex.map((_, index) => read(0, index).toString('hex'))).toEqual(tree.leafHashesHex);
    expect(roots.map((root) => root.toString('hex'))).toEqual(tree.rootsBySizeHex);
  });

  it.each(vectors('merkle-inclusion'))('judges the inclusion proof $name', (vector) => {
    const head = { size: vector.treeSize, root: bytes(vector.root) };
    expect(provesInclusion(bytes(vector.leafHash), vector.leafIdx, hashes(vector.proof), head)).toBe(
      !vector.wantErr,
    );
  });

  it.each(vectors('merkle-consistency'))('judges the consistency proof $name', (vector) => {
    const older = { size: vector.size1, root: bytes(vector.root1) };
    const newer = { size: vector.size2, root: bytes(vector.root2) };
    expect(provesConsistency(older, newer, hashes(vector.proof))).toBe(!vector.wantErr);
  });

  it.each(happy(vectors('merkle-inclusion')))(
    'makes the inclusion proof $name',
    ({ leafIdx, treeSize, proof }) => {
      expect(inclusionProof(read, leafIdx, treeSize)).toEqual(hashes(proof));
    },
  );

  it.each(happy(vectors('merkle-consistency')))(
    'makes the consistency proof $name',
    ({ size1, size2, proof }) => {
      expect(consistencyProof(read, size1, size2)).toEqual(hashes(proof));
    },
  );
});

describe('canonical JSON', () => {
  it.each(vectors('jcs'))('spells $name as RFC 8785 does', ({ inputJson, canonicalHex }) => {
    expect(Buffer.from(canonicalJson(JSON.parse(inputJson))).toString('hex')).toBe(canonicalHex);
  });
});

describe('signed notes', () => {
  it.each(vectors('signed-note'))('opens the note of $verifierKey', ({ verifierKey, note, text }) => {
    expect(openNote(note, [parseVerifierKey(verifierKey)])).toBe(text);
  });
});
