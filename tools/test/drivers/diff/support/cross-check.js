import { withComparison } from '#src/drivers/diff/comparison.js';
import { SIDES } from '#src/drivers/diff/operations/operation.js';
import { askAs } from '#src/drivers/diff/oracles/ask.js';
import { openSymbolic } from '#src/drivers/diff/oracles/judge.js';
import { isUndecided } from '#src/drivers/diff/symbolic/behaviour.js';
import { BITS } from '#src/drivers/diff/symbolic/smt-bits.js';
import { INTEGERS } from '#src/drivers/diff/symbolic/smt-integers.js';
import { evaluator } from '#src/drivers/diff/symbolic/terms.js';
import { withSolver } from '#src/steps/with-solver.js';
import { diffWorkspace, insideDiff } from './diff-test.js';
import { randomPackages } from './random-ada.js';

/** Makes a function that reads a symbolic result at one input. Exactly one of its endings must hold. */
function reader({ returns, value, stops }, program) {
  const valuesAt = evaluator([value, returns, ...stops.values()]);
  return (inputs) => {
    const [result, ...holds] = valuesAt((name) => inputs[program.inputs.findIndex((input) => input.name === name)]);
    return [`returns ${result}`, ...stops.keys()].filter((_, index) => holds[index] === 1n).join(' and ');
  };
}

/** Holds where the inputs are those of the run, and the symbolic result is not what the compiled code did. */
function contradiction({ terms, inputs, [SIDES[0]]: { returns, value, stops } }, run) {
  const equals = (term, constant) => terms.apply('=', term, terms.constant(constant));
  const { stop, value: expected } = run.subject;
  const agrees = stop ? (stops.get(stop) ?? terms.false) : terms.and(returns, equals(value, expected));
  return terms.and(...inputs.map((input, index) => equals(input, run.inputs[index])), terms.not(agrees));
}

/**
 * Checks the symbolic evaluator against compiled runs, on generated programs over two packages of random functions.
 * Every sample is checked on the terms. For one program in `solverStride`, one is also checked through Z3.
 */
export async function crossCheck({ seed, functions, iterations, subIterations, samples, solverStride }) {
  const generate = { iterations, sub_iterations: subIterations, seed };
  const workspace = diffWorkspace({ generate, samples, fuel: 8 }, randomPackages(seed, functions));
  const tally = { programs: 0, endings: {}, undecided: {}, throughZ3: 0, mismatches: [] };
  const count = (table, key) => (table[key] = (table[key] ?? 0) + 1);

  const checkProgram = async (program, runs, symbolic, solver) => {
    const evaluated = symbolic.evaluate(program);
    let decided;
    for (const side of SIDES) {
      const read = reader(evaluated[side], program);
      for (const run of runs) {
        const [compiled, predicted] = [run[side].stop ?? `returns ${run[side].value}`, read(run.inputs)];
        if (isUndecided(predicted)) count(tally.undecided, predicted.replace(/ in \S+$/, ''));
        else if (compiled !== predicted)
          tally.mismatches.push({ program: program.text, side, inputs: run.inputs.join(), compiled, predicted });
        else {
          count(tally.endings, run[side].stop ?? 'returns');
          if (side === 'subject' && (!decided || !run.subject.stop)) decided = run;
        }
      }
    }
    if (tally.programs++ % solverStride !== 0 || !decided) return;
    for (const encoding of [BITS, INTEGERS]) {
      const answer = await askAs(encoding, solver, contradiction(evaluated, decided), evaluated.inputs, {
        steps: 300_000,
      });
      if (answer === 'none') tally.throughZ3++;
      if (Array.isArray(answer))
        tally.mismatches.push({ program: program.text, inputs: answer.join(), tactic: encoding.tactic });
    }
  };

  await insideDiff(workspace, (settings, run) =>
    withComparison(run, settings, async (comparison) => {
      const symbolic = await openSymbolic(run, comparison, settings.fuel);
      const { programs, runner } = comparison;
      const trials = [];
      for (const program of programs)
        trials.push(...(await runner.inputsFor(program)).map((inputs) => ({ program, inputs })));
      const runsOf = new Map(programs.map((program) => [program, []]));
      for (const each of await runner.run(trials)) runsOf.get(each.program).push(each);
      await withSolver(run, async (solver) => {
        for (const [program, runs] of runsOf) await checkProgram(program, runs, symbolic, solver);
      });
    }),
  );
  return tally;
}
