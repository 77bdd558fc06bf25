import { hash } from 'node:crypto';

// RFC 9162 §2.1. Sizes can pass 32 bits, so there are no shifts here.

/** The hash of the complete subtree of 2^level leaves that is `index`th on its level. */
export type NodeReader = (level: number, index: number) => Buffer;

export interface TreeNode {
  level: number;
  index: number;
  hash: Buffer;
}

const LEAF_PREFIX = Buffer.of(0);
const NODE_PREFIX = Buffer.of(1);

export function leafHash(entry: Uint8Array): Buffer {
  return hash('sha256', Buffer.concat([LEAF_PREFIX, entry]), 'buffer');
}

export function nodeHash(left: Uint8Array, right: Uint8Array): Buffer {
  return hash('sha256', Buffer.concat([NODE_PREFIX, left, right]), 'buffer');
}

/** An event's entry is the text of its `hash`, which leaves out its place in any store. */
export function leafOf(event: { hash: string }): Buffer {
  return leafHash(Buffer.from(event.hash));
}

/** The right edge of a tree: all that it takes to add leaves and to know the root. */
export class Frontier {
  private readonly peaks: TreeNode[] = [];
  size = 0;

  static of(read: NodeReader, size: number): Frontier {
    const frontier = new Frontier();
    while (frontier.size < size) {
      const level = levelWithin(size - frontier.size);
      const index = frontier.size / 2 ** level;
      frontier.peaks.push({ level, index, hash: read(level, index) });
      frontier.size += 2 ** level;
    }
    return frontier;
  }

  /** Gives the leaf's node and every subtree that it completes. */
  add(leaf: Buffer): TreeNode[] {
    let node: TreeNode = { level: 0, index: this.size++, hash: leaf };
    const completed = [node];
    for (let left = this.peaks.at(-1); left?.level === node.level; left = this.peaks.at(-1)) {
      this.peaks.pop();
      node = { level: node.level + 1, index: left.index / 2, hash: nodeHash(left.hash, node.hash) };
      completed.push(node);
    }
    this.peaks.push(node);
    return completed;
  }

  root(): Buffer {
    if (this.size === 0) return hash('sha256', '', 'buffer');
    return this.peaks.map((peak) => peak.hash).reduceRight((right, left) => nodeHash(left, right));
  }
}

/** The path from leaf `index` to the root of the first `size` leaves, the leaf's sibling first. */
export function inclusionProof(read: NodeReader, index: number, size: number): Buffer[] {
  const path = (start: number, end: number): Buffer[] => {
    if (end - start === 1) return [];
    const middle = splitOf(start, end);
    return index < middle
      ? [...path(start, middle), rangeRoot(read, middle, end)]
      : [...path(middle, end), rangeRoot(read, start, middle)];
  };
  return path(0, size);
}

/** Shows that the first `size` leaves begin with the first `oldSize`. */
export function consistencyProof(read: NodeReader, oldSize: number, size: number): Buffer[] {
  const path = (start: number, end: number): Buffer[] => {
    if (end === oldSize) return start === 0 ? [] : [rangeRoot(read, start, end)];
    const middle = splitOf(start, end);
    return oldSize <= middle
      ? [...path(start, middle), rangeRoot(read, middle, end)]
      : [...path(middle, end), rangeRoot(read, start, middle)];
  };
  return path(0, size);
}

export function isPowerOfTwo(count: number): boolean {
  return 2 ** levelWithin(count) === count;
}

function rangeRoot(read: NodeReader, start: number, end: number): Buffer {
  const width = end - start;
  if (isPowerOfTwo(width)) return read(levelWithin(width), start / width);
  const middle = splitOf(start, end);
  return nodeHash(rangeRoot(read, start, middle), rangeRoot(read, middle, end));
}

function splitOf(start: number, end: number): number {
  return start + 2 ** levelWithin(end - start - 1);
}

/** The level of the largest complete subtree that `count` leaves can fill. */
function levelWithin(count: number): number {
  let level = 0;
  while (2 ** (level + 1) <= count) level++;
  return level;
}
