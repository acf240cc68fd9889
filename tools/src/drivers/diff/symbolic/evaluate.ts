import { remember } from '../../../files/memo.js';
import type { Block } from '../gimple/blocks.js';
import type { Schedule } from '../gimple/control-flow.js';
import type { Statement } from '../gimple/statements.js';
import type { Subprogram } from '../gimple/subprograms.js';
import { addStop, type Behaviour, type Stop } from './behaviour.js';
import { carryBounds } from './bounds.js';
import { assign, callRuntime, CALLING, type Effect } from './execute.js';
import { Frame, type Components } from './frame.js';
import { exitsOf } from './exits.js';
import { join, newState, Unsupported, type State } from './state.js';
import type { Term, Terms } from './terms.js';

/** `fuel` bounds each loop and recursion, and `blocks` the whole call: recursion that forks takes 2 ** fuel. */
export interface Allowance {
  fuel: number;
  blocks: number;
}

const MAX_DEPTH = 400;

/** The paths that have reached each block and not yet gone through it. */
type Waiting = Map<number | 'return', State>;

/** What one call did, whatever path led to it. */
interface Summary extends Omit<Behaviour, 'value'> {
  result: Components;
}

function stopFor(effect: Effect, { depth, subprogram }: Frame, { memory }: State): Stop {
  if ('undefinedBehaviour' in effect) return `unsupported: ${effect.undefinedBehaviour} in ${subprogram.name}`;
  // Depth 0 converts the arguments and then makes the call, and depth 1 is the operation itself.
  const isRejection =
    (depth === 0 && !memory.has(CALLING)) ||
    (depth === 1 && effect.message?.startsWith('failed precondition') === true);
  return isRejection ? 'rejected' : `raises ${effect.raises}`;
}

/** Evaluates one call, following every path and joining them where they meet. */
class Evaluation {
  stops = new Map<Stop, Term>();
  private readonly summaries = new Map<Subprogram, Map<string, Summary>>();
  private readonly active: Subprogram[] = [];
  private blocks = 0;

  constructor(
    private readonly terms: Terms,
    private readonly allowance: Allowance,
  ) {}

  /** Gives the result and changes `state`, whose guard is false if no path returns. */
  call(subprogram: Subprogram, actuals: Components[], state: State, chain?: Components): Components {
    const { active, terms } = this;
    if (subprogram.unsupported) throw new Unsupported(subprogram.unsupported, subprogram.name);
    if (active.length > MAX_DEPTH || active.filter((caller) => caller === subprogram).length > this.allowance.fuel) {
      this.stop(state, 'out of fuel');
      return [];
    }
    const frame = new Frame(terms, subprogram, active.length, chain?.[0]?.[1]);
    const entry = { ...state, names: new Map(), bounds: new Map() };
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
    addStop(terms, stops, stop, guard);
    if (guard !== terms.false) state.guard = terms.and(state.guard, terms.not(when));
  }

  /** Ends the path if the work meets a construct that is not understood. */
  attempt<T>(state: State, { name }: Subprogram, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      this.stop(state, `unsupported: ${error.message} in ${error.subprogram ?? name}`);
      return undefined;
    }
  }

  /** As `call`, but the same arguments are not evaluated twice. */
  private callOnce(subprogram: Subprogram, actuals: Components[], state: State): Components {
    const { terms, stops } = this;
    const known = remember(this.summaries, subprogram, () => new Map<string, Summary>());
    const key = actuals.map((parts) => parts.map(([path, value]) => `${path} ${(value as Term).id}`).join()).join(';');
    let summary = known.get(key);
    if (!summary) {
      const own = newState(terms);
      this.stops = new Map();
      try {
        summary = { result: this.call(subprogram, actuals, own), returns: own.guard, stops: this.stops };
      } finally {
        this.stops = stops;
      }
      // Elsewhere in a recursion there may be more fuel left.
      if (!this.active.includes(subprogram) || !summary.stops.has('out of fuel')) known.set(key, summary);
    }
    for (const [stop, when] of summary.stops) addStop(terms, stops, stop, terms.and(state.guard, when));
    state.guard = terms.and(state.guard, summary.returns);
    return summary.result;
  }

  private follow(schedule: Schedule, frame: Frame, waiting: Waiting): void {
    for (const item of schedule) {
      if (!Array.isArray(item)) {
        this.visit(item, frame, waiting);
        continue;
      }
      const { id: head } = item[0] as Block;
      // A loop of n turns tests its condition n + 1 times.
      for (let turn = 0; turn <= this.allowance.fuel && waiting.has(head); turn++) this.follow(item, frame, waiting);
      const unfinished = waiting.get(head);
      waiting.delete(head);
      if (unfinished) this.stop(unfinished, 'out of fuel');
    }
  }

  private visit(block: Block, frame: Frame, waiting: Waiting): void {
    const state = waiting.get(block.id);
    waiting.delete(block.id);
    if (state && ++this.blocks > this.allowance.blocks) this.stop(state, 'out of fuel');
    if (!state || state.guard === this.terms.false) return;
    this.attempt(state, frame.subprogram, () => {
      for (const statement of block.statements) {
        const effect = this.execute(statement, frame, state);
        if (effect) this.stop(state, stopFor(effect, frame, state), effect.when);
        if (state.guard === this.terms.false) return;
        carryBounds(frame, state, statement);
      }
      for (const [to, next] of exitsOf(this.terms, block, frame, state)) {
        const earlier = waiting.get(to);
        waiting.set(to, earlier ? join(this.terms, earlier, next) : next);
      }
    });
  }

  private execute(statement: Statement, frame: Frame, state: State): Effect | undefined {
    if (statement.kind !== 'call') return assign(this.terms, frame, state, statement);
    const { callee, operands, chain, target } = statement;
    const subprogram = frame.subprogram.callee(callee);
    if (!subprogram) return callRuntime(this.terms, frame, state, statement);
    const actuals = operands.map((operand) => frame.read(state, operand));
    // Whose precondition fails depends on the depth, and an address lets the callee reach our variables.
    const isClosed = frame.depth > 0 && !chain && actuals.flat().every(([, value]) => typeof value === 'object');
    const result = isClosed
      ? this.callOnce(subprogram, actuals, state)
      : this.call(subprogram, actuals, state, chain === undefined ? undefined : frame.read(state, chain));
    if (target && state.guard !== this.terms.false) frame.write(state, target, result);
    return undefined;
  }
}

/** Evaluates a function of integers that converts them and calls an operation. */
export function evaluate(
  terms: Terms,
  caller: Subprogram,
  args: readonly Term[],
  allowance: Allowance,
  rejected: Term,
): Behaviour {
  const evaluation = new Evaluation(terms, allowance);
  const state = newState(terms);
  evaluation.stop(state, 'rejected', rejected);
  const actuals = args.map((value): Components => [['', value]]);
  const [[, value] = []] = evaluation.attempt(state, caller, () => evaluation.call(caller, actuals, state)) ?? [];
  if (typeof value === 'object' && state.guard !== terms.false)
    return { returns: state.guard, value, stops: evaluation.stops };
  evaluation.stop(state, 'unsupported: a result that may have no value');
  return { returns: terms.false, value: terms.false, stops: evaluation.stops };
}
