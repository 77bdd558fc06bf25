import { hexDigest } from '../digest.js';

export type Weighted<Value> = readonly (readonly [Value, number])[];

/** Repeatable choices, from a 32-bit xorshift sequence. */
export class Random {
  private state: number;

  constructor(seed: string) {
    this.state = parseInt(hexDigest('sha1', seed).slice(0, 8), 16) | 1;
  }

  chance(share: number): boolean {
    return this.fraction() < share;
  }

  /** A whole number from `least` to `most`, both included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick<Value>(values: readonly Value[]): Value {
    return cycle(values, this.between(0, values.length - 1));
  }

  weighted<Value>(choices: Weighted<Value>): Value {
    let left = this.fraction() * choices.reduce((sum, [, weight]) => sum + weight, 0);
    for (const [value, weight] of choices) {
      left -= weight;
      if (left < 0) return value;
    }
    return cycle(choices, 0)[0];
  }

  private fraction(): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 0) / 2 ** 32;
  }
}

/** The value at an index, starting over past the end. */
export function cycle<Value>(values: readonly Value[], index: number): Value {
  const value = values[index % values.length];
  if (value === undefined) throw new Error('There is nothing to choose from');
  return value;
}
