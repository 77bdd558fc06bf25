const FIRST_NODES = 1 << 17;
const FIRST_SLOTS = 1 << 15;
/** Numbers in a slot: node, character, next node. No edge leads to node 0, so that marks a free slot. */
const SLOT = 3;
/** Set beside a node's character when it has edges in the slots too. */
const BRANCHES = 1 << 16;

/**
 * A trie's edges, from a node and a character to the next node. Nodes are numbered as phrases are spelt out, so
 * most edges lead to the very next number and are kept by node. Only the rest are hashed, which keeps the table
 * small enough for the processor's cache.
 */
export class EdgeTable {
  /** By node: the character that leads to the next number, and the `BRANCHES` flag. */
  private nodes = new Int32Array(FIRST_NODES);
  private slots = new Int32Array(SLOT * FIRST_SLOTS);
  private mask = FIRST_SLOTS - 1;
  private count = 0;

  /** 0 if there is no such edge. */
  get(node: number, code: number): number {
    const entry = this.nodes[node] ?? 0;
    if ((entry & ~BRANCHES) === code) return node + 1;
    return entry & BRANCHES ? (this.slots[this.slotOf(node, code) + 2] ?? 0) : 0;
  }

  add(node: number, code: number, next: number): void {
    while (next >= this.nodes.length) this.growNodes();
    const isNextNumber = next === node + 1;
    this.nodes[node] = (this.nodes[node] ?? 0) | (isNextNumber ? code : BRANCHES);
    if (isNextNumber) return;
    this.count += 1;
    if (2 * this.count > this.mask) this.growSlots();
    this.write(node, code, next);
  }

  private write(node: number, code: number, next: number): void {
    const slot = this.slotOf(node, code);
    this.slots[slot] = node;
    this.slots[slot + 1] = code;
    this.slots[slot + 2] = next;
  }

  private slotOf(node: number, code: number): number {
    const { slots, mask } = this;
    let index = (Math.imul((node << 7) + code, 0x9e3779b1) >>> 12) & mask;
    while (
      slots[SLOT * index + 2] !== 0 &&
      (slots[SLOT * index] !== node || slots[SLOT * index + 1] !== code)
    )
      index = (index + 1) & mask;
    return SLOT * index;
  }

  private growNodes(): void {
    const old = this.nodes;
    this.nodes = new Int32Array(2 * old.length);
    this.nodes.set(old);
  }

  private growSlots(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    this.mask = 2 * this.mask + 1;
    for (let slot = 0; slot < old.length; slot += SLOT)
      if (old[slot + 2]) this.write(old[slot] ?? 0, old[slot + 1] ?? 0, old[slot + 2] ?? 0);
  }
}
