import { stringLiteral } from '../../../ada/tokens.js';
import { limit } from './limits.js';
import { TraceError } from './trace-error.js';

export type Collection = 'set' | 'seq' | 'tuple' | 'map';

/** A set is sorted and has no repeats. So is a map, whose items are pairs. */
export interface CompoundValue {
  kind: Collection;
  items: readonly TraceValue[];
  /** Tells the empty string from other empty sequences. */
  isText?: boolean;
  /** Its members, with theirs, and its levels. A value with no compound in it may leave these out. */
  size?: number;
  depth?: number;
}

/** A whole number is a bigint and a real a number, since Ada keeps the two apart. */
export type TraceValue = bigint | number | boolean | { kind: 'char' | 'quote'; text: string } | CompoundValue;

function rank(value: TraceValue): string {
  return typeof value === 'object' ? value.kind : typeof value === 'boolean' ? 'bool' : 'number';
}

function order<T>(a: T, b: T): number {
  return a < b ? -1 : Number(a > b);
}

export function compareValues(a: TraceValue, b: TraceValue): number {
  if (rank(a) !== rank(b)) return order(rank(a), rank(b));
  if (typeof a !== 'object' || typeof b !== 'object') return order(a, b);
  if ('items' in a && 'items' in b) {
    for (let index = 0; index < Math.min(a.items.length, b.items.length); index++) {
      const result = compareValues(a.items[index] as TraceValue, b.items[index] as TraceValue);
      if (result !== 0) return result;
    }
    return a.items.length - b.items.length;
  }
  const [left, right] = [a, b].map((value) =>
    'text' in value && value.kind === 'char' ? value.text : adaText(value).toLowerCase(),
  );
  return order(left, right);
}

const isCompound = (value: TraceValue): value is CompoundValue => typeof value === 'object' && 'items' in value;

export function sizeOf(value: TraceValue): number {
  return isCompound(value) ? (value.size ?? value.items.length) : 0;
}

/** Members can be shared, so a short trace can describe a value that no memory could print. */
export function compound(kind: Collection, members: Iterable<TraceValue>): CompoundValue {
  const given: TraceValue[] = [];
  let [size, depth] = [0, 1];
  for (const member of members) {
    limit('members', given.push(member));
    limit('size', (size += 1 + sizeOf(member)));
    if (isCompound(member)) limit('depth', (depth = Math.max(depth, 1 + (member.depth ?? 1))));
  }
  if (kind === 'seq' || kind === 'tuple') return { kind, items: given, size, depth };
  const items = given
    .toSorted(compareValues)
    .filter((item, index, all) => index === 0 || compareValues(all[index - 1] as TraceValue, item) !== 0);
  const keys = kind === 'map' ? items.map((pair) => pairOf(pair)[0]) : [];
  const twice = keys.find((key, index) => index > 0 && compareValues(keys[index - 1] as TraceValue, key) === 0);
  if (twice !== undefined) throw new TraceError(`a map has two values for ${adaText(twice)}`);
  return { kind, items, size: items.reduce<number>((sum, item) => sum + 1 + sizeOf(item), 0), depth };
}

export function mismatch(wanted: string, found: TraceValue): TraceError {
  return new TraceError(`expected ${wanted}, but found ${adaText(found).slice(0, 80)}`);
}

export function itemsOf(value: TraceValue, kind: Collection): readonly TraceValue[] {
  if (!isCompound(value) || value.kind !== kind) throw mismatch(`a ${kind}`, value);
  return value.items;
}

export function pairOf(maplet: TraceValue): [TraceValue, TraceValue] {
  return itemsOf(maplet, 'tuple') as [TraceValue, TraceValue];
}

export function truthOf(value: TraceValue): boolean {
  if (typeof value !== 'boolean') throw mismatch('true or false', value);
  return value;
}

const GRAPHIC = /^[ -~]*$/;

function characterText(text: string): string {
  const code = text.charCodeAt(0);
  return GRAPHIC.test(text) ? `'${text}'` : `${code > 255 ? 'Wide_' : ''}Character'Val (${code})`;
}

/** The value as an Ada expression. */
export function adaText(value: TraceValue): string {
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
