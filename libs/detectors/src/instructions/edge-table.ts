/** A trie's edges, from a node and a character to the next node. Several times quicker than a `Map` here. */
export class EdgeTable {
  /** Slots of three numbers: node, character, next node. No edge leads to node 0, so that marks a free slot. */
  private slots = new Int32Array(3 << 17);
  private count = 0;

  /** 0 if there is no such edge. */
  get(node: number, code: number): number {
    return this.slots[this.slotOf(node, code) + 2] ?? 0;
  }

  add(node: number, code: number, next: number): void {
    this.count += 1;
    if (this.count * 6 > this.slots.length) this.grow();
    this.write(node, code, next);
  }

  private write(node: number, code: number, next: number): void {
    const slot = this.slotOf(node, code);
    this.slots[slot] = node;
    this.slots[slot + 1] = code;
    this.slots[slot + 2] = next;
  }

  private slotOf(node: number, code: number): number {
    const { slots } = this;
    const mask = slots.length / 3 - 1;
    let index = ((Math.imul(node, 0x9e3779b1) >>> 8) + code) & mask;
    while (slots[3 * index + 2] !== 0 && (slots[3 * index] !== node || slots[3 * index + 1] !== code))
      index = (index + 1) & mask;
    return 3 * index;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    for (let slot = 0; slot < old.length; slot += 3)
      if (old[slot + 2]) this.write(old[slot] ?? 0, old[slot + 1] ?? 0, old[slot + 2] ?? 0);
  }
}
