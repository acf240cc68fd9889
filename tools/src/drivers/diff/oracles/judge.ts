import type { TestRun } from '../../../steps/test-run.js';
import { withSolver } from '../../../steps/with-solver.js';
import type { Solver } from '../../../toolchain/z3.js';
import type { Comparison } from '../comparison.js';
import { compileCallers } from '../gimple/dump-build.js';
import { compositeIn } from '../operations/operation.js';
import type { Program } from '../programs/program.js';
import { usesSolver, type DiffSettings } from '../settings.js';
import type { Result } from './result.js';
import type { Runner, Sampled } from './runner.js';
import { SolverOracle, type Solved } from './solver.js';
import { Symbolic } from './symbolic.js';

export async function openSymbolic(run: TestRun, { programs, context }: Comparison, fuel: number): Promise<Symbolic> {
  const discrete = programs.flatMap(({ operations }) => operations).filter((operation) => !compositeIn(operation));
  const callables = new Set(discrete.flatMap(({ subject, reference }) => [subject, reference]));
  return new Symbolic(await compileCallers(run, [...callables], context), fuel);
}

const HUNG = { verdict: 'timed out', reason: 'both sides hang' } as const;

function bySamples(program: Program, { alike, rejected, hung, difference }: Sampled): Result {
  const result = { program, text: program.text, samples: alike };
  if (difference) return { ...result, verdict: 'disagree', difference };
  if (hung) return { ...result, ...HUNG };
  // That an operation was really called is checked apart from its programs.
  if (alike + rejected > 0) return { ...result, verdict: 'agree on samples' };
  return { ...result, verdict: 'unsupported', reason: 'no sample ran to its end on both sides' };
}

/** A disagreement is always a compiled run: a sample, or else the solver's counterexample. */
async function confirm(
  runner: Runner,
  solved: Map<Program, Solved>,
  sampled: Map<Program, Sampled>,
): Promise<Result[]> {
  const trials = [...solved].flatMap(([program, { inputs }]) => (inputs ? [{ program, inputs }] : []));
  const replays = new Map((await runner.run(trials)).map((run) => [run.program, run]));
  return [...solved].map(([program, { verdict, reason, symbolic }]): Result => {
    const [replay, samples] = [replays.get(program), sampled.get(program)];
    const result = { program, text: program.text, samples: samples?.alike ?? 0, symbolic };
    const difference = replay?.verdict === 'differs' ? replay : samples?.difference;
    if (difference) return { ...result, verdict: 'disagree', difference };
    if (samples?.hung) return { ...result, ...HUNG };
    if (verdict !== 'disagree') return { ...result, verdict, reason };
    return {
      ...result,
      verdict: 'unsupported',
      reason: "the solver's counterexample does not replay in the compiled code",
    };
  });
}

async function withSolvers<T>(run: TestRun, count: number, use: (solvers: Solver[]) => Promise<T>): Promise<T> {
  if (count === 0) return use([]);
  return withSolver(run, (solver) => withSolvers(run, count - 1, (others) => use([solver, ...others])));
}

async function bySolver(
  run: TestRun,
  settings: DiffSettings,
  comparison: Comparison,
  programs: Program[],
): Promise<Result[]> {
  const { runner } = comparison;
  const { cores, options, progress } = run.setting;
  const seconds = settings.solver_timeout * options.timeoutFactor;
  const symbolic = await openSymbolic(run, comparison, settings.fuel);
  const oracle = new SolverOracle(symbolic, runner, { seconds, verbose: settings.verbose });
  let done = 0;
  return withSolvers(run, Math.min(cores, settings.workers ?? cores), async (solvers) => {
    const solveAll = async (batch: Program[]): Promise<Result[]> => {
      // Samples come first: they find most differences sooner, and they are a check on the evaluator.
      const sampled = await runner.sample(
        batch.filter((each) => each.origin !== 'generated' || !oracle.isProved(each)),
      );
      const solved = new Map<Program, Solved>();
      const queue = batch.values();
      const work = async (solver: Solver): Promise<void> => {
        for (const program of queue) {
          solved.set(program, await oracle.solve(program, solver, Boolean(sampled.get(program)?.difference)));
          if (++done % 50 === 0) progress(`${done} of ${programs.length} programs`);
        }
      };
      await Promise.all(solvers.map(work));
      return confirm(runner, new Map(batch.map((program) => [program, solved.get(program) as Solved])), sampled);
    };
    const singles = await solveAll(programs.filter(({ origin }) => origin === 'operation'));
    return [...singles, ...(await solveAll(programs.filter(({ origin }) => origin !== 'operation')))];
  });
}

/** A result for each of the programs, in order. The operations alone must come first. */
export async function judge(
  run: TestRun,
  settings: DiffSettings,
  comparison: Comparison,
  programs: Program[],
): Promise<Result[]> {
  if (usesSolver(settings)) return bySolver(run, settings, comparison, programs);
  return [...(await comparison.runner.sample(programs))].map(([program, sampled]) => bySamples(program, sampled));
}
