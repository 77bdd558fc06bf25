import { isPowerOfTwo, nodeHash } from './merkle.js';

export const HASH_BYTES = 32;

export interface TreeHead {
  size: number;
  root: Buffer;
}

/** RFC 9162 §2.1.3.2. */
export function provesInclusion(
  leaf: Buffer,
  index: number,
  proof: readonly Buffer[],
  { size, root }: TreeHead,
): boolean {
  if (index >= size || leaf.length !== HASH_BYTES) return false;
  return walk(index, size - 1, leaf, proof)?.root.equals(root) ?? false;
}

/** RFC 9162 §2.1.4.2. */
export function provesConsistency(older: TreeHead, newer: TreeHead, proof: readonly Buffer[]): boolean {
  if (older.size <= 0 || older.size > newer.size) return false;
  if (older.size === newer.size) return proof.length === 0 && older.root.equals(newer.root);
  const [seed, ...rest] = isPowerOfTwo(older.size) ? [older.root, ...proof] : proof;
  if (!seed || proof.length === 0) return false;
  let [node, last] = [older.size - 1, newer.size - 1];
  while (node % 2 === 1) [node, last] = [half(node), half(last)];
  const walked = walk(node, last, seed, rest);
  return walked !== null && walked.oldRoot.equals(older.root) && walked.root.equals(newer.root);
}

/** Climbs from `node`, on a level whose last node is `last`. Null unless the hashes end exactly at the top. */
function walk(
  node: number,
  last: number,
  seed: Buffer,
  hashes: readonly Buffer[],
): { root: Buffer; oldRoot: Buffer } | null {
  let [root, oldRoot] = [seed, seed];
  for (const sibling of hashes) {
    if (last === 0) return null;
    if (node % 2 === 1 || node === last) {
      [root, oldRoot] = [nodeHash(sibling, root), nodeHash(sibling, oldRoot)];
      while (node % 2 === 0 && node !== 0) [node, last] = [half(node), half(last)];
    } else {
      root = nodeHash(root, sibling);
    }
    [node, last] = [half(node), half(last)];
  }
  return last === 0 ? { root, oldRoot } : null;
}

function half(value: number): number {
  return Math.floor(value / 2);
}
