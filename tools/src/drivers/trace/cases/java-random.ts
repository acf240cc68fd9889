const MULTIPLIER = 0x5deece66dn;

/** The sequence that java.util.Random is specified to give, so that a seed picks the cases that it picks in VDMJ. */
export class JavaRandom {
  private state: bigint;

  constructor(seed: number) {
    this.state = BigInt.asUintN(48, BigInt(seed) ^ MULTIPLIER);
  }

  /** From 0 to `bound - 1`. Java stops at 2^31; above that, two draws are joined. */
  below(bound: number): number {
    if (bound >= 2 ** 31) return Number(((BigInt(this.next()) << 31n) | BigInt(this.next())) % BigInt(bound));
    if ((bound & -bound) === bound) return Math.floor((this.next() / 2 ** 31) * bound);
    for (;;) {
      const bits = this.next();
      if (bits - (bits % bound) + bound <= 2 ** 31) return bits % bound;
    }
  }

  private next(): number {
    this.state = BigInt.asUintN(48, this.state * MULTIPLIER + 11n);
    return Number(this.state >> 17n);
  }
}
