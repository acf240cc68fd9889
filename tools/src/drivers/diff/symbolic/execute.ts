import { withoutUids, type Statement } from '../gimple/statements.js';
import { checked, comparisonTerm, compute, power, type Computed } from './arithmetic.js';
import type { Frame } from './frame.js';
import { Unsupported, type State } from './state.js';
import { readTableElement } from './tables.js';
import type { Term, Terms } from './terms.js';

/** What a statement other than a call of compiled code does to a path, besides changing its state. */
export type Effect = { when: Term } & ({ raises: string; message?: string } | { undefinedBehaviour: string });

const CHECKED = { '.ADD_OVERFLOW': '+', '.SUB_OVERFLOW': '-', '.MUL_OVERFLOW': '*' } as const;
const CHECK_FAILURES: Record<string, string> = { CE: 'constraint_error', PE: 'program_error', SE: 'storage_error' };

const UNCHECKED = { undefinedBehaviour: 'arithmetic that can fail, with its check off' };

/** The callers call this between their arguments and the operation. From then on, memory has it as a key. */
export const CALLING = 'nx_calling';

type Call = Extract<Statement, { kind: 'call' }>;

/** An assignment. */
export function assign(
  terms: Terms,
  frame: Frame,
  state: State,
  statement: Exclude<Statement, Call>,
): Effect | undefined {
  if (statement.kind === 'unknown')
    throw new Unsupported(`the statement "${withoutUids(statement.text).slice(0, 80)}"`);
  const { target } = statement;
  if (statement.kind === 'copy') {
    const element = readTableElement(terms, frame, state, statement.source, target);
    frame.write(state, target, element ? [['', element.value]] : frame.read(state, statement.source));
    return element?.fault && { when: element.fault, undefinedBehaviour: 'an index that can fail, with its check off' };
  }
  const set = (value: Term): void => frame.write(state, target, [['', value]]);
  const layout = frame.layoutOf(target);
  if (statement.kind === 'convert') {
    set(terms.wrap(frame.integer(state, statement.source), layout));
    return undefined;
  }
  const { operator, operands } = statement;
  // The result of a checked operation is a pair: the value, and whether it overflowed.
  if (operator === 'REALPART_EXPR' || operator === 'IMAGPART_EXPR') {
    const part = state.names.get(`${operands[0] ?? ''} ${operator}`);
    if (typeof part !== 'object') throw new Unsupported('a complex number');
    set(part);
    return undefined;
  }
  const [a = terms.false, b = a] = operands.map((operand) => frame.integer(state, operand));
  if (operator in CHECKED) {
    const { value, fault } = checked(terms, CHECKED[operator as keyof typeof CHECKED], layout, a, b);
    state.names.set(`${target} REALPART_EXPR`, value).set(`${target} IMAGPART_EXPR`, fault);
    return undefined;
  }
  const truth = comparisonTerm(terms, operator, a, b);
  const result: Computed | undefined = truth ? { value: truth } : compute(terms, operator, layout, a, b);
  if (!result) throw new Unsupported(`the operator ${operator}`);
  set(result.value);
  return result.fault && { when: result.fault, ...UNCHECKED };
}

/** The last part of an exception's name, from its symbol. */
function exceptionAt(address: string): string {
  const name = withoutUids(address).replace(/(__\d+)*(X[bn]*)?(\.\d+)?$/, '');
  return name.replace(/^&(.*__)?/, '');
}

/** A call into GNAT's run-time library, which is not compiled with the test. */
export function callRuntime(terms: Terms, frame: Frame, state: State, call: Call): Effect | undefined {
  const { callee, target, operands } = call;
  const [first = '', second = ''] = operands;
  const raise = (raises: string, text?: string): Effect => {
    const parts = text === undefined ? [] : frame.read(state, text);
    const message = parts.find(([path]) => path === '.P_ARRAY')?.[1];
    // The message tells a precondition from another assertion.
    if (text !== undefined && typeof message !== 'string') throw new Unsupported('a message that is computed');
    return { when: terms.true, raises, message: typeof message === 'string' ? message.replace(/^&?"/, '') : undefined };
  };
  const check = CHECK_FAILURES[/^__gnat_rcheck_(\w\w)_/.exec(callee)?.[1] ?? ''];
  if (check) return raise(check);
  if (callee === 'system__assertions__raise_assert_failure') return raise('assertion_error', first);
  if (callee === '__gnat_raise_exception' && first.startsWith('&')) return raise(exceptionAt(first), second);
  // It gives the debugger the address of a frame.
  if (callee === '__builtin_dwarf_cfa') return undefined;
  if (callee === CALLING) return void state.memory.set(CALLING, terms.true);

  const isProduct = /^__gnat_mulv(64|128)$/.test(callee);
  if (target && (isProduct || /^system__ex[pn]_(int|lli|llli)__\w+__expon$/.test(callee))) {
    const [layout, a, b] = [frame.layoutOf(target), frame.integer(state, first), frame.integer(state, second)];
    const result = isProduct ? checked(terms, '*', layout, a, b) : power(terms, layout, a, b);
    if (!result) throw new Unsupported('"**" with neither operand constant');
    frame.write(state, target, [['', result.value]]);
    return { when: result.fault, ...(callee.includes('__exn_') ? UNCHECKED : { raises: 'constraint_error' }) };
  }
  throw new Unsupported(`a call of ${callee.startsWith('_') ? callee : callee.replaceAll('__', '.')}`);
}
