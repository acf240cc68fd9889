import peggy from 'peggy';
import { GRAMMAR } from './grammar.js';
import { limit } from './limits.js';
import type { Trace } from './syntax.js';
import { TraceError } from './trace-error.js';

let parser: peggy.Parser | undefined;

function depthOf(node: unknown): number {
  if (typeof node !== 'object' || node === null) return 0;
  const below = Object.values(node).reduce<number>((deepest, part) => Math.max(deepest, depthOf(part)), 0);
  return 'kind' in node ? below + 1 : below;
}

/** `repeats` is where `*` and `+` stop. `types` gains the names of the types that the trace binds over. */
export function parseTrace(text: string, repeats: number, types = new Set<string>()): Trace {
  parser ??= peggy.generate(GRAMMAR, { cache: true });
  try {
    const trace = parser.parse(text, { repeats, types }) as Trace;
    limit('depth', depthOf(trace));
    return trace;
  } catch (error) {
    if (error instanceof RangeError) limit('depth', Infinity);
    if (!(error instanceof parser.SyntaxError)) throw error;
    const { offset } = error.location.start;
    const [rest = ''] = text.slice(offset, offset + 30).split('\n');
    throw new TraceError(`${error.message.replace(/\.$/, '')}${rest && `, at: ${rest}`}`, rest);
  }
}
