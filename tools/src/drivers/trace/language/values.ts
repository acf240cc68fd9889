import { stringLiteral } from '../../../ada/tokens.js';
import { TraceError } from './trace-error.js';

export const MAX_MEMBERS = 1_000_000;

export type Collection = 'set' | 'seq' | 'tuple' | 'map';

/** A set is sorted and has no repeats. So is a map, whose items are pairs. */
export interface Compound {
  kind: Collection;
  items: readonly Value[];
  /** Tells the empty string from other empty sequences. */
  isText?: boolean;
}

/** A whole number is a bigint and a real a number, since Ada keeps the two apart. */
export type Value = bigint | number | boolean | { kind: 'char' | 'quote'; text: string } | Compound;

function rank(value: Value): string {
  return typeof value === 'object' ? value.kind : typeof value === 'boolean' ? 'bool' : 'number';
}

function order<T>(a: T, b: T): number {
  return a < b ? -1 : Number(a > b);
}

export function compare(a: Value, b: Value): number {
  if (rank(a) !== rank(b)) return order(rank(a), rank(b));
  if (typeof a !== 'object' || typeof b !== 'object') return order(a, b);
  if ('items' in a && 'items' in b) {
    for (const [index, item] of a.items.slice(0, b.items.length).entries()) {
      const result = compare(item, b.items[index] as Value);
      if (result !== 0) return result;
    }
    return a.items.length - b.items.length;
  }
  const [left, right] = [a, b].map((value) =>
    'text' in value && value.kind === 'char' ? value.text : adaText(value).toLowerCase(),
  );
  return order(left, right);
}

export function limitMembers(count: number | bigint): void {
  if (count > MAX_MEMBERS) throw new TraceError(`a set or sequence is over the limit of ${MAX_MEMBERS} members`);
}

export function compound(kind: Collection, given: readonly Value[]): Compound {
  limitMembers(given.length);
  if (kind === 'seq' || kind === 'tuple') return { kind, items: given };
  const items = given
    .toSorted(compare)
    .filter((item, index, all) => index === 0 || compare(all[index - 1] as Value, item) !== 0);
  const keys = kind === 'map' ? items.map((pair) => pairOf(pair)[0]) : [];
  const twice = keys.find((key, index) => index > 0 && compare(keys[index - 1] as Value, key) === 0);
  if (twice !== undefined) throw new TraceError(`a map has two values for ${adaText(twice)}`);
  return { kind, items };
}

export function mismatch(wanted: string, found: Value): TraceError {
  return new TraceError(`expected ${wanted}, but found ${adaText(found).slice(0, 80)}`);
}

export function itemsOf(value: Value, kind: Collection): readonly Value[] {
  if (typeof value !== 'object' || !('items' in value) || value.kind !== kind) throw mismatch(`a ${kind}`, value);
  return value.items;
}

export function pairOf(maplet: Value): [Value, Value] {
  return itemsOf(maplet, 'tuple') as [Value, Value];
}

export function truthOf(value: Value): boolean {
  if (typeof value !== 'boolean') throw mismatch('true or false', value);
  return value;
}

const GRAPHIC = /^[ -~]*$/;

function characterText(text: string): string {
  const code = text.charCodeAt(0);
  return GRAPHIC.test(text) ? `'${text}'` : `${code > 255 ? 'Wide_' : ''}Character'Val (${code})`;
}

/** The value as an Ada expression. */
export function adaText(value: Value): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number') return String(value).replace(/^(-?\d+)(?=e|$)/, '$1.0');
  if (!('items' in value)) return value.kind === 'char' ? characterText(value.text) : value.text;
  const { kind, items, isText = items.length > 0 } = value;
  const letters = items
    .flatMap((item) => (typeof item === 'object' && item.kind === 'char' ? [item.text] : []))
    .join('');
  if (kind === 'seq' && isText && letters.length === items.length && GRAPHIC.test(letters))
    return stringLiteral(letters);
  const parts = items
    .map((item) => (kind === 'map' ? pairOf(item).map(adaText).join(' => ') : adaText(item)))
    .join(', ');
  return kind === 'tuple' ? `(${parts})` : `[${parts}]`;
}
