import { createHash } from 'node:crypto';

/** Seeded random numbers (a 32-bit Weyl sequence, mixed). The same labels give the same numbers everywhere. */
export class Random {
  private state: number;

  constructor(...labels: (string | number)[]) {
    this.state = createHash('sha256').update(labels.join('\n')).digest().readInt32LE();
  }

  /** 32 bits. */
  next(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    const once = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return (twice ^ (twice >>> 16)) >>> 0;
  }

  below(bound: number): number {
    return Math.floor((this.next() / 2 ** 32) * bound);
  }

  /** The list must not be empty. */
  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }

  between(low: bigint, high: bigint): bigint {
    const size = high - low + 1n;
    let bits = BigInt(this.next());
    for (let rest = size; rest > 0xffn; rest >>= 32n) bits = (bits << 32n) | BigInt(this.next());
    return low + (bits % size);
  }

  /** In the range, at a distance from `centre` whose order of magnitude is uniform. */
  near(centre: bigint, low: bigint, high: bigint): bigint {
    const reach = 1n << BigInt(this.below((high - low).toString(2).length + 1));
    return this.between(clamp(centre - reach, low, high), clamp(centre + reach, low, high));
  }
}

export function clamp(value: bigint, low: bigint, high: bigint): bigint {
  return value < low ? low : value > high ? high : value;
}
