import { refuseKey } from '../../harness/code.js';
import { requireAssertions } from '../../harness/assertions.js';
import { withHarness } from '../../harness/harness.js';
import { mayKeepState } from '../../harness/state.js';
import { componentsOf } from '../../harness/values/description.js';
import { contextFor, typesOfTest } from '../../harness/values/types-of-test.js';
import { generatorKey } from '../../harness/values/value-code.js';
import type { TestRun } from '../../steps/test-run.js';
import { choose, isListed } from './operations/choose.js';
import { compositeIn, pair, sortOf, type Operation, type Pairing } from './operations/operation.js';
import { Runner } from './oracles/runner.js';
import { walkBothSides } from './oracles/walks.js';
import { generate } from './programs/generate.js';
import { parseProgram, ProgramError } from './programs/parse.js';
import { probes } from './programs/probes.js';
import { alone, type Program } from './programs/program.js';
import type { DiffSettings } from './settings.js';
import { Compiled } from './sides/compiled.js';
import { harnessProgram } from './sides/harness-program.js';
import { ModelSide } from './sides/model-side.js';
import { HarnessTable } from './sides/table.js';

/** Two sides that are ready to be compared. */
export interface Comparison extends Pairing {
  /** Each operation alone, then those written by hand, then the generated ones. */
  programs: Program[];
  runner: Runner;
  /** The context clauses that name the packages and their types. */
  context: string[];
}

function programsOf(
  run: TestRun,
  settings: DiffSettings,
  all: Operation[],
  listed: Operation[],
  keepsState: boolean,
): Program[] {
  const written = settings.programs.map((text, index) => {
    try {
      return parseProgram(text, all);
    } catch (error) {
      if (error instanceof ProgramError)
        refuseKey(run, ['programs', index], `${error.message}, in: ${text.trim().slice(0, 200)}`);
      throw error;
    }
  });
  const singles = listed.filter(({ parameters }) => parameters.every(({ domain }) => domain.hasInputs)).map(alone);
  const fixed = [...singles, ...written, ...probes(listed, keepsState)];
  return [...fixed, ...generate(listed, settings.generate, fixed)];
}

/** Finds the common operations, builds the harness and makes the programs. */
export async function withComparison<T>(
  run: TestRun,
  settings: DiffSettings,
  use: (comparison: Comparison) => Promise<T>,
): Promise<T> {
  const { subject, reference } = settings;
  const { types, main } = await typesOfTest(run, settings);
  const { subjects, references, model } = choose(run, settings, types, main);
  const table = new HarnessTable(
    [...new Set([...subjects, ...references])].filter(({ obstacle }) => !obstacle),
    settings.generators,
    types,
  );
  if (table.callables.length === 0)
    refuseKey(
      run,
      ['subject'],
      `there is nothing to compare${subjects[0] ? `: ${subjects[0].name} has ${subjects[0].obstacle ?? ''}` : ''}.`,
    );
  for (const key of Object.keys(settings.generators)) {
    if (
      !table.types.some((type) =>
        [type, ...componentsOf(type).map((part) => part.type)].some((each) => generatorKey({ [key]: '' }, each)),
      )
    )
      refuseKey(
        run,
        ['generators', key],
        `no operation has this type. The types are: ${[...new Set(table.types.map(sortOf))].join(', ')}.`,
      );
  }
  const units = [subject, ...(typeof reference === 'string' ? [reference] : [])];
  requireAssertions(run, units);

  const program = harnessProgram(table);
  const context = contextFor(types, [
    ...table.callables.map(({ subprogram }) => subprogram),
    ...table.types.map(({ text }) => text),
  ]);
  return withHarness(run, settings, { ...program, context: [program.context ?? [], context] }, async (harness) => {
    const compiled = await Compiled.open(harness, table);
    const pairing = pair(subjects, references, compiled.domainOf);
    const fits = (operation: Operation): boolean => !model || !(compositeIn(operation) ?? operation.name.includes('.'));
    const beyond = pairing.operations.filter((operation) => !fits(operation));
    const obstacles = [
      ...pairing.obstacles,
      ...beyond.map(({ name }) => ({ name, reason: 'a model takes and gives single discrete values only' })),
    ].filter((obstacle) => isListed(settings, obstacle));
    const all = pairing.operations.filter(fits);
    const operations = all.filter((operation) => isListed(settings, operation));
    const keepsState = await mayKeepState(run, settings, harness);
    const own = compiled.side('subject', keepsState);
    const sides = {
      subject: own,
      reference: model ? new ModelSide(model, own) : compiled.side('reference', keepsState),
    };
    const runner = new Runner(compiled, sides, settings.samples, settings.generate.seed);
    const walked =
      model || settings.generate.iterations === 0
        ? []
        : await walkBothSides(runner, operations, settings.generate.seed);
    return use({
      operations,
      obstacles,
      programs: [...programsOf(run, settings, all, operations, keepsState), ...walked],
      runner,
      context,
    });
  });
}
