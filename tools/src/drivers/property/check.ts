import { basename } from 'node:path';
import { TestError, TestFailure } from '../../errors.js';
import { withHarness } from '../../harness/harness.js';
import { UncompiledMain } from '../../harness/main-program.js';
import { marked } from '../../harness/inputs/choices.js';
import { isScalar } from '../../harness/inputs/input.js';
import { looksLikeFunction } from '../../harness/sources.js';
import { refuseUnreadScenario } from '../../steps/scenario.js';
import type { TestRun } from '../../steps/test-run.js';
import { withSolver } from '../../steps/with-solver.js';
import type { Solver } from '../../toolchain/z3.js';
import { Examiner, Hung } from './examiner.js';
import { Judge, type Fault } from './judge.js';
import { all, holds, type Description } from './logic/formula.js';
import { descriptionName, solutionsOf } from './logic/partitions.js';
import { deriveGenerators } from './model/derive.js';
import { PartitionGraph, type Edge } from './model/graph.js';
import type { Model } from './model/model.js';
import { readModel } from './model/read-model.js';
import { propertyProgram, PROPERTY_MARKS } from './program/main.js';
import { TrialRunner } from './program/trials.js';
import { Report, type Subject } from './report.js';
import type { PropertySettings } from './settings.js';
import { constantsOf, scalarModel } from './solved/scalar-model.js';
import { ScalarSource, type Screen } from './solved/scalar-source.js';
import { MAX_EXHAUSTIVE, Supply, type Supplied } from './supply.js';

/** The generated tests of a model. */
interface Outline {
  model: Model;
  partitions: Description[];
  graph?: PartitionGraph;
  edges: Edge[];
}

function outline(model: Model): Outline {
  const solve = (key: string, formula = model.logic): Description[] =>
    solutionsOf(formula, model.properties.length, model.locate([key]));
  const partitions = solve('logic', all([model.logic, model.where]));
  if (partitions.length === 0) {
    const isLogic = solutionsOf(model.logic, model.properties.length, model.locate(['logic']), 1).length === 0;
    throw new TestError(
      isLogic
        ? `${model.locate(['logic'])}: the logic has no solution, so there is nothing to test. Its formulas contradict each other.`
        : `${model.locate(['where'])}: no solution of the logic satisfies it, so there is nothing to test.`,
    );
  }
  // A walk may start in, and pass through, partitions that are not tested.
  const graph = model.morphisms.length > 0 ? new PartitionGraph(model, solve('logic')) : undefined;
  return { model, partitions, graph, edges: graph?.edges.filter(({ from }) => holds(model.where, from)) ?? [] };
}

async function openSource(
  model: Model,
  constants: string[],
  settings: PropertySettings,
  examiner: Examiner,
  solver: Solver,
  onTimeout: () => void,
): Promise<ScalarSource> {
  const { ending, values, message } = await examiner.runner.constants();
  if (ending !== 'returned') throw new TestFailure(`${model.locate(['declare'])}: it did not elaborate: ${message}`);
  const known = new Map(
    constants.flatMap((ada, index) => (values[index] ? [[ada, BigInt(values[index])] as const] : [])),
  );
  const scalars = scalarModel(model, (ada) => known.get(ada));
  const empty = model.inputs.filter(isScalar)[scalars.ranges.findIndex(({ low, high }) => low > high)];
  if (empty)
    throw new TestError(
      `${model.locate(empty.type.key)}: ${empty.type.text} has no values, or some over 127 bits. Narrow it.`,
    );
  const screen: Screen = async (points) => {
    const outcomes = await examiner.observe(points.map((given) => ({ mode: 'screen', steps: [], given, seed: 0 })));
    return outcomes.map((outcome) => outcome && marked(outcome, PROPERTY_MARKS.description)[0]);
  };
  const count = model.morphisms.length > 0 ? 1 : settings.exhaustive ? MAX_EXHAUSTIVE : settings.samples;
  const source = new ScalarSource(scalars, solver, screen, { count, seed: settings.seed, onTimeout });
  examiner.strides = source.landmarks.filter((landmark) => landmark > 1n).slice(0, 8);
  return source;
}

function uninhabited(name: string, isProved: boolean): Fault {
  const [kind, problem] = isProved
    ? (['wrong logic', `no value inhabits the partition ${name}. Add a formula that rules it out`] as const)
    : ([
        'no value',
        `none was found for the partition ${name}. Rule it out in the logic, or give the input a generator`,
      ] as const);
  return { kind, key: ['logic'], identity: problem, problem };
}

async function examine(
  { model, partitions, edges }: Outline,
  supply: Supply,
  examiner: Examiner,
  run: TestRun,
): Promise<void> {
  const name = (partition: Description): string => descriptionName(partition, model.properties);
  let done = 0;
  const submit = async (subject: Subject, partition: Description, { trials, isComplete }: Supplied): Promise<void> => {
    if (++done % 1000 === 0) run.setting.progress(`${done} of ${partitions.length + edges.length} tests`);
    if (trials.length > 0) await examiner.submit(subject, trials, isComplete);
    else await examiner.refuse(subject, uninhabited(name(partition), isComplete));
  };
  if (!(await supply.prepare())) return;
  for (const [index, partition] of partitions.entries()) {
    const cells = (): string[] => [
      name(partition),
      !model.run ? '' : holds(model.expect, partition) ? 'accepted' : 'rejected',
    ];
    await submit(
      { group: 'partitions', label: String(index + 1), cells },
      partition,
      await supply.inPartition(partition),
    );
  }
  for (const [index, { from, to, morphism }] of edges.entries()) {
    const cells = (): string[] => [morphism.name, name(from), name(to)];
    await submit({ group: 'edges', label: `edge ${index + 1}`, cells }, to, await supply.onEdge(from, morphism, to));
  }
  await examiner.flush();
}

/** Runs every generated test. With `focus`, only the faults of the test of that label are shrunk. */
export async function checkModel(settings: PropertySettings, run: TestRun, focus?: string): Promise<Report> {
  refuseUnreadScenario(run, settings);
  const model = readModel(settings, run.setting.test.yaml);
  await deriveGenerators(run, settings, model);
  const tests = outline(model);
  const { partitions, graph, edges } = tests;
  const idle = graph
    ?.idle(model.morphisms)
    .map(({ name }) => name)
    .join(', ');
  if (idle) run.findings.notes.push(`Never applied, because they lead to no partition: ${idle}.`);
  const report = new Report(
    run,
    model,
    settings.seed,
    { partitions: partitions.length, ...(graph && { edges: edges.length }) },
    focus,
  );
  const judge = new Judge(model, graph, new Set([...run.tree.files.keys()].map((path) => basename(path))));
  const constants = constantsOf(model);
  const program = propertyProgram(model, constants, looksLikeFunction(run, settings.declare, settings.run ?? ''));
  await withHarness(run, settings, program, async (harness) => {
    const examiner = new Examiner(new TrialRunner(harness, model), judge, report);
    const using = async (solver?: Solver): Promise<void> => {
      const source =
        solver && (await openSource(model, constants, settings, examiner, solver, () => (run.repeatable = false)));
      await examine(tests, new Supply(model, settings, examiner, source, graph), examiner, run).catch(
        (error: unknown) => {
          if (!(error instanceof Hung)) throw error;
        },
      );
    };
    await (model.inputs.some(isScalar) ? withSolver(run, using) : using());
  }).catch((error: unknown) => {
    // The compiler refuses the attributes with which an input's values are made.
    if (
      error instanceof UncompiledMain &&
      error.faults.some(({ key, message }) => key?.[0] === 'input' && message.includes('attribute'))
    ) {
      error.message += '\nAn input needs a generator if its type is private, limited or an access type.';
    }
    throw error;
  });
  return report;
}
