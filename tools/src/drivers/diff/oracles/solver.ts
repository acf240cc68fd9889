import type { Solver } from '../../../toolchain/z3.js';
import { compositeIn, SIDES, type Operation } from '../operations/operation.js';
import type { Program } from '../programs/program.js';
import { difference, isUndecided, termsOf, type Behaviour, type Stop } from '../symbolic/behaviour.js';
import { show } from '../symbolic/show.js';
import { evaluator, partsOf, type Term } from '../symbolic/terms.js';
import { findInputs, type Answer } from './ask.js';
import { isUndecidedVerdict, type Result } from './result.js';
import type { Runner } from './runner.js';
import type { Evaluated, Symbolic } from './symbolic.js';

/** For a generated program, of which there may be thousands. */
const STEPS = 100_000;
/** A question of more terms would only use up the steps, or the time and the memory. */
const MAX_ASKED_TERMS = { generated: 300, other: 50_000 };
/** For a program that is known to differ, and is evaluated only for the report. */
const FEW_BLOCKS = 1500;
/** An operation with more terms than this is not evaluated again for each generated program. */
const MAX_REUSED_TERMS = 5000;
/** Inputs tried by hand before the solver is asked whether a path is taken. */
const GUESSES = 24;

/** What the solver made of a program. A counterexample has yet to be replayed. */
export type Solved = Pick<Result, 'verdict' | 'reason' | 'symbolic'> & { inputs?: bigint[] };

function undecidedBy(stop: Stop): Solved {
  return stop === 'out of fuel' ? { verdict: stop } : { verdict: 'unsupported', reason: stop.replace(/^\w+: /, '') };
}

/**
 * The `solver` oracle. Calls have no side effects, so what it learns of an operation alone holds wherever that is
 * called: a program of proved operations is the same term on both sides, and needs no question.
 */
export class SolverOracle {
  private readonly proved = new Set<Operation>();
  /** No input that the evaluator can follow makes these differ. With each, its result alone. */
  private readonly searched = new Map<Operation, Solved>();
  /** Too large or too hard alone, so not tried in generated programs. With each, their result unless all is proved. */
  private readonly abandoned = new Map<Operation, Solved>();

  constructor(
    private readonly symbolic: Symbolic,
    private readonly runner: Runner,
    private readonly options: { seconds: number; verbose: boolean },
  ) {}

  isProved({ operations }: Program): boolean {
    return operations.every((operation) => this.proved.has(operation));
  }

  /** A program that a sample `differs` on is evaluated for the report, and needs no question. */
  async solve(program: Program, solver: Solver, differs: boolean): Promise<Solved> {
    const { operations, origin } = program;
    const composite = operations.map(compositeIn).find(Boolean);
    if (composite) return { verdict: 'unsupported', reason: `the type ${composite}, which is not discrete` };
    const inherited = operations.map((operation) => this.abandoned.get(operation)).find(Boolean);
    if (inherited && origin === 'generated') return this.isProved(program) ? { verdict: 'agree' } : inherited;

    const start = performance.now();
    const evaluated = this.symbolic.evaluate(program, this.proved, differs ? FEW_BLOCKS : undefined);
    const { terms, inputs, subject, reference } = evaluated;
    let queries = 0;
    const ask = async (condition: Term): Promise<Answer> => {
      if (condition === terms.false) return 'none';
      if (partsOf([condition]).length > MAX_ASKED_TERMS[origin === 'generated' ? origin : 'other'])
        return 'solver unknown';
      queries++;
      return findInputs(solver, condition, inputs, origin === 'generated' ? { steps: STEPS } : this.options);
    };
    const isSearched = operations.every((operation) => this.searched.has(operation));
    const answer = differs ? undefined : isSearched ? 'none' : await ask(difference(terms, subject, reference));
    let solved: Solved;
    if (answer === 'none') solved = await this.checkReach(program, evaluated, ask);
    else solved = typeof answer === 'string' ? { verdict: answer } : { verdict: 'disagree', inputs: answer };

    const [operation] = operations;
    if (origin === 'operation' && operation) {
      if (answer === 'none') this.searched.set(operation, solved);
      if (solved.verdict === 'agree') this.proved.add(operation);
      const isCutShort = differs && SIDES.some((side) => evaluated[side].stops.has('out of fuel'));
      if (isCutShort || terms.count > MAX_REUSED_TERMS || (typeof answer === 'string' && answer !== 'none')) {
        const verdict = isUndecidedVerdict(solved.verdict) ? solved.verdict : 'solver unknown';
        this.abandoned.set(operation, { verdict, reason: `it calls ${operation.name}` });
      }
    }
    const summary = (side: Behaviour): { terms: number; shown?: string[] } => ({
      terms: partsOf(termsOf(side)).length,
      shown: this.options.verbose ? show(side) : undefined,
    });
    return {
      ...solved,
      symbolic: {
        queries,
        milliseconds: performance.now() - start,
        subject: summary(subject),
        reference: summary(reference),
      },
    };
  }

  /** No known outcomes differ. That is agreement only if no input takes a path that the evaluator gave up. */
  private async checkReach(
    program: Program,
    evaluated: Evaluated,
    ask: (condition: Term) => Promise<Answer>,
  ): Promise<Solved> {
    const gaps = SIDES.flatMap((side) => [...evaluated[side].stops].filter(([stop]) => isUndecided(stop)));
    // More fuel would not help where something is unsupported too, so that is the one to report.
    gaps.sort(([a], [b]) => Number(a === 'out of fuel') - Number(b === 'out of fuel'));
    const [first] = gaps;
    if (!first || this.isProved(program)) return { verdict: 'agree' };
    const holds = evaluator(gaps.map(([, when]) => when));
    const takenBy = (values: readonly bigint[]): number =>
      holds((name) => values[program.inputs.findIndex((input) => input.name === name)] ?? 0n).indexOf(1n);
    const guesses = (await this.runner.inputsFor(program, GUESSES)) as bigint[][];
    const taken = guesses.map(takenBy).filter((index) => index >= 0);
    if (taken.length > 0) return undecidedBy((gaps[Math.min(...taken)] ?? first)[0]);
    const answer = await ask(evaluated.terms.or(...gaps.map(([, when]) => when)));
    if (answer === 'none') return { verdict: 'agree' };
    if (typeof answer !== 'string') return undecidedBy((gaps[takenBy(answer)] ?? first)[0]);
    if (program.origin !== 'generated' && answer === 'solver unknown') return undecidedBy(first[0]);
    // A generated program is no better known than the operations that it calls.
    const alone = program.operations.map((operation) => this.searched.get(operation));
    const inherited = alone.find((solved) => solved && solved.verdict !== 'agree');
    return program.origin === 'generated' && inherited ? inherited : { verdict: answer };
  }
}
