import type { Range } from '../../../harness/inputs/pools.js';

export type { Range };

/** How a machine holds an integer. */
export interface Layout {
  bits: number;
  signed: boolean;
}

export const least = (...values: bigint[]): bigint => values.reduce((a, b) => (a < b ? a : b));
export const greatest = (...values: bigint[]): bigint => values.reduce((a, b) => (a > b ? a : b));
export const spanning = (...values: bigint[]): Range => ({ low: least(...values), high: greatest(...values) });
export const hull = (ranges: readonly Range[]): Range => spanning(...ranges.flatMap(({ low, high }) => [low, high]));
export const contains = (outer: Range, inner: Range): boolean => outer.low <= inner.low && inner.high <= outer.high;

export function rangeOf({ bits, signed }: Layout): Range {
  const size = 1n << BigInt(bits);
  return signed ? { low: -size / 2n, high: size / 2n - 1n } : { low: 0n, high: size - 1n };
}

const bitLength = (value: bigint): number => (value <= 0n ? 0 : value.toString(2).length);

/** The narrowest layout that holds the range. */
export function layoutOf({ low, high }: Range): Layout {
  if (low >= 0n) return { bits: Math.max(1, bitLength(high)), signed: false };
  return { bits: 1 + Math.max(bitLength(-low - 1n), bitLength(high)), signed: true };
}

export function wrapped(value: bigint, { bits, signed }: Layout): bigint {
  return signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
}
