import type { Block } from '../gimple/blocks.js';
import type { Schedule } from '../gimple/control-flow.js';
import type { Statement } from '../gimple/statements.js';
import type { Subprogram } from '../gimple/subprograms.js';
import { compare } from './arithmetic.js';
import { assign, callRuntime, type Effect } from './execute.js';
import { Frame, type Components } from './frame.js';
import { fork, join, Unsupported, type State } from './state.js';
import type { Term, Terms } from './terms.js';

/** How a call ends without a value. The last two say only that the evaluator cannot tell. */
export type Stop = 'rejected' | `raises ${string}` | 'out of fuel' | `unsupported: ${string}`;

/** What a call does for all inputs at once. The conditions exclude one another, and one of them always holds. */
export interface Behaviour {
  returns: Term;
  value: Term;
  stops: Map<Stop, Term>;
}

/** Whatever the fuel, one call may take this many blocks and nest this deep. Recursion that forks takes 2 ** fuel. */
const MAX_BLOCKS = 50_000;
const MAX_DEPTH = 400;

/** The paths that have reached each block and not yet gone through it. */
type Waiting = Map<number | 'return', State>;

function stopFor(effect: Effect, { depth, subprogram }: Frame): Stop {
  if ('undefinedBehaviour' in effect) return `unsupported: ${effect.undefinedBehaviour} in ${subprogram.name}`;
  // Depth 0 converts the arguments, and depth 1 is the operation itself.
  const isRejection = depth === 0 || (depth === 1 && effect.message?.startsWith('failed precondition') === true);
  return isRejection ? 'rejected' : `raises ${effect.raises}`;
}

/** Evaluates one call, following every path and joining them where they meet. */
class Evaluation {
  readonly stops = new Map<Stop, Term>();
  private readonly active: Subprogram[] = [];
  private blocks = 0;

  constructor(
    private readonly terms: Terms,
    private readonly fuel: number,
  ) {}

  /** Gives the result and changes `state`, whose guard is false if no path returns. */
  call(subprogram: Subprogram, actuals: Components[], state: State, chain?: Components): Components {
    const { active, terms } = this;
    if (subprogram.unsupported) throw new Unsupported(`${subprogram.unsupported} in ${subprogram.name}`);
    if (active.length > MAX_DEPTH || active.filter((caller) => caller === subprogram).length > this.fuel) {
      this.stop(state, 'out of fuel');
      return [];
    }
    const frame = new Frame(terms, subprogram, active.length, chain?.[0]?.[1]);
    const entry = { ...state, names: new Map() };
    frame.enter(entry, actuals);
    const waiting: Waiting = new Map([[subprogram.entry, entry]]);
    active.push(subprogram);
    this.follow(subprogram.schedule, frame, waiting);
    active.pop();

    const end = waiting.get('return');
    waiting.delete('return');
    for (const lost of waiting.values()) this.stop(lost, `unsupported: a goto into a loop in ${subprogram.name}`);
    state.guard = end?.guard ?? terms.false;
    if (!end) return [];
    frame.leave(end);
    state.memory = end.memory;
    return [...end.names];
  }

  stop(state: State, stop: Stop, when = this.terms.true): void {
    const { terms, stops } = this;
    const guard = terms.and(state.guard, when);
    if (guard === terms.false) return;
    stops.set(stop, terms.or(stops.get(stop) ?? terms.false, guard));
    state.guard = terms.and(state.guard, terms.not(when));
  }

  private follow(schedule: Schedule, frame: Frame, waiting: Waiting): void {
    for (const item of schedule) {
      if (!Array.isArray(item)) {
        this.visit(item, frame, waiting);
        continue;
      }
      const { id: head } = item[0] as Block;
      // A loop of n turns tests its condition n + 1 times.
      for (let turn = 0; turn <= this.fuel && waiting.has(head); turn++) this.follow(item, frame, waiting);
      const unfinished = waiting.get(head);
      waiting.delete(head);
      if (unfinished) this.stop(unfinished, 'out of fuel');
    }
  }

  private visit(block: Block, frame: Frame, waiting: Waiting): void {
    const state = waiting.get(block.id);
    waiting.delete(block.id);
    if (state && ++this.blocks > MAX_BLOCKS) this.stop(state, 'out of fuel');
    if (!state || state.guard === this.terms.false) return;
    try {
      for (const statement of block.statements) {
        const effect = this.execute(statement, frame, state);
        if (effect) this.stop(state, stopFor(effect, frame), effect.when);
        if (state.guard === this.terms.false) return;
      }
      for (const [to, next] of this.leave(block, frame, state)) {
        const earlier = waiting.get(to);
        waiting.set(to, earlier ? join(this.terms, earlier, next) : next);
      }
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      const place = / in [\w.]+$/.test(error.message) ? '' : ` in ${frame.subprogram.name}`;
      this.stop(state, `unsupported: ${error.message}${place}`);
    }
  }

  private execute(statement: Statement, frame: Frame, state: State): Effect | undefined {
    if (statement.kind !== 'call') return assign(this.terms, frame, state, statement);
    const { callee, operands, chain, target } = statement;
    const subprogram = frame.subprogram.callee(callee);
    if (!subprogram) return callRuntime(this.terms, frame, state, statement);
    const actuals = operands.map((operand) => frame.read(state, operand));
    const result = this.call(subprogram, actuals, state, chain === undefined ? undefined : frame.read(state, chain));
    if (target && state.guard !== this.terms.false) frame.write(state, target, result);
    return undefined;
  }

  /** The states that leave a block, each with the block that it goes to. */
  private leave({ id, jump }: Block, frame: Frame, state: State): [number | 'return', State][] {
    const { terms } = this;
    if (jump.kind === 'none') throw new Unsupported('a call that does not return');
    if (jump.kind === 'return') {
      const result = jump.operand === undefined ? [] : frame.read(state, jump.operand);
      return [['return', { ...state, names: new Map(result) }]];
    }
    const arms: [to: number, when: Term][] = [];
    if (jump.kind === 'if') {
      const [a, b] = jump.operands;
      const condition = compare(terms, jump.operator, frame.integer(state, a), frame.integer(state, b));
      if (!condition) throw new Unsupported(`the comparison ${jump.operator}`);
      arms.push([jump.then, condition]);
    } else if (jump.kind === 'switch') {
      const value = frame.integer(state, jump.operand);
      for (const range of jump.cases) arms.push([range.to, terms.not(terms.outside(value, range))]);
    }
    arms.push([jump.kind === 'goto' ? jump.to : jump.else, terms.not(terms.or(...arms.map(([, when]) => when)))]);
    const taken = arms
      .map(([to, when]) => [to, terms.and(state.guard, when)] as const)
      .filter(([, guard]) => guard !== terms.false);
    return taken.map(([to, guard]) => {
      const next = taken.length === 1 ? { ...state, guard } : fork(state, guard);
      const phis = frame.subprogram.phis.get(to) ?? [];
      const values = phis.map(({ from }) => frame.read(next, from.get(id) ?? ''));
      phis.forEach(({ target }, index) => frame.write(next, target, values[index] ?? []));
      return [to, next];
    });
  }
}

/** Evaluates a function of integers that converts them and calls an operation. `fuel` bounds each loop and recursion. */
export function evaluate(
  terms: Terms,
  caller: Subprogram,
  args: readonly Term[],
  fuel: number,
  rejected: Term,
): Behaviour {
  const evaluation = new Evaluation(terms, fuel);
  const state: State = { guard: terms.true, names: new Map(), memory: new Map() };
  evaluation.stop(state, 'rejected', rejected);
  const actuals = args.map((value): Components => [['', value]]);
  const [[, value] = []] = evaluation.call(caller, actuals, state);
  if (typeof value === 'object' && state.guard !== terms.false)
    return { returns: state.guard, value, stops: evaluation.stops };
  evaluation.stop(state, 'unsupported: a result that may have no value');
  return { returns: terms.false, value: terms.false, stops: evaluation.stops };
}
