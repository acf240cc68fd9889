import { withoutUids } from '../gimple/statements.js';
import type { Computed } from './arithmetic.js';
import type { Frame } from './frame.js';
import { wrapped } from './range.js';
import { Unsupported, type State } from './state.js';
import type { Term, Terms } from './terms.js';

const MAX_ENTRIES = 4096;
/** `F` is the one component of the record in which GNAT pads an array. */
const ELEMENT = /^(\w+(?:\.\d+)?)(?:\.F)?\[([^\]]+)\](?:\{lb: (-?\d+) sz: (\d+)\})?$/;

/** Reads an element of a constant array, if `source` is one. Its fault is an index outside the array. */
export function readTableElement(
  terms: Terms,
  frame: Frame,
  state: State,
  source: string,
  target: string,
): Computed | undefined {
  if (!source.includes('[') || frame.subprogram.variables.has(/^.*?D\.\d+/.exec(source)?.[0] ?? '')) return undefined;
  const [, symbol = '', index = '', first = '0', stride] = ELEMENT.exec(withoutUids(source)) ?? [];
  const bytes = frame.subprogram.constant(symbol);
  if (!bytes) return undefined;
  const layout = frame.layoutOf(target);
  const size = layout.bits / 8;
  if (![1, 2, 4, 8].includes(size) || Number(stride ?? size) !== size) throw new Unsupported('a packed array');
  const count = Math.floor(bytes.length / size);
  if (count === 0 || count > MAX_ENTRIES) throw new Unsupported(`a constant array of ${count} elements`);

  const offset = terms.apply('-', frame.integer(state, index), terms.constant(BigInt(first)));
  const position = terms.wrap(offset, { bits: 64, signed: true });
  const among = (from: number, to: number): Term => {
    if (to - from === 1) {
      const element = Buffer.alloc(8);
      bytes.copy(element, 0, from * size, to * size);
      return terms.constant(wrapped(element.readBigUInt64LE(), layout));
    }
    const middle = (from + to) >> 1;
    return terms.if(terms.apply('<', position, terms.constant(BigInt(middle))), among(from, middle), among(middle, to));
  };
  return { value: among(0, count), fault: terms.outside(position, { low: 0n, high: BigInt(count - 1) }) };
}
