import peggy from 'peggy';
import { GRAMMAR } from './grammar.js';
import type { Trace } from './syntax.js';
import { TraceError } from './trace-error.js';

let parser: peggy.Parser | undefined;

/** `repeats` is where `*` and `+` stop. `types` gains the names of the types that the trace binds over. */
export function parseTrace(text: string, repeats: number, types = new Set<string>()): Trace {
  parser ??= peggy.generate(GRAMMAR, { cache: true });
  try {
    return parser.parse(text, { repeats, types }) as Trace;
  } catch (error) {
    if (error instanceof RangeError) throw new TraceError('it is nested too deeply');
    if (!(error instanceof parser.SyntaxError)) throw error;
    const { offset } = error.location.start;
    const [rest = ''] = text.slice(offset, offset + 30).split('\n');
    throw new TraceError(`${error.message.replace(/\.$/, '')}${rest && `, at: ${rest}`}`, rest);
  }
}
