import { closest } from 'fastest-levenshtein';
import { TestError } from '../../errors.js';
import { requireAssertions } from '../../harness/assertions.js';
import { withHarness } from '../../harness/harness.js';
import { stagedSources } from '../../harness/sources.js';
import type { TestRun } from '../../steps/test-run.js';
import { locateKey } from '../../suite/test-yaml.js';
import type { KeyPath } from '../../suite/validate.js';
import { callablesIn, type Callable } from './operations/callables.js';
import { pair, sortOf, subprogramName, type Operation, type Pairing } from './operations/operation.js';
import { Scopes } from './operations/scopes.js';
import { Runner } from './oracles/runner.js';
import { compositeIn } from './oracles/symbolic.js';
import { generate, starters } from './programs/generate.js';
import { parseProgram, ProgramError } from './programs/parse.js';
import { alone, type Program } from './programs/program.js';
import type { Settings } from './settings.js';
import { Compiled } from './sides/compiled.js';
import { harnessProgram, HarnessTable } from './sides/harness-program.js';
import { ModelSide } from './sides/model-side.js';
import { Model } from './sides/model.js';

/** Two sides that are ready to be compared. */
export interface Comparison extends Pairing {
  /** Each operation alone, then those written by hand, then the generated ones. */
  programs: Program[];
  runner: Runner;
  /** The context clauses that name the packages and their types. */
  context: string[];
}

function refuse(run: TestRun, key: KeyPath, problem: string): never {
  throw new TestError(`${locateKey(run.setting.test.yaml, key)}: ${key.join('.')}: ${problem}`);
}

/** The names of the subprograms that both sides have. The others are noted. */
function commonNames(run: TestRun, settings: Settings, ours: Set<string>, theirs: Set<string>): Set<string> {
  const common = [...ours].filter((name) => theirs.has(name));
  if (common.length === 0) refuse(run, ['reference'], `it has no subprogram in common with ${settings.subject}.`);
  for (const [index, name] of (settings.operations ?? []).entries()) {
    if (!common.includes(name.toLowerCase()))
      refuse(
        run,
        ['operations', index],
        `the two sides have no ${name} in common (did you mean ${closest(name.toLowerCase(), common)}?).`,
      );
  }
  const lone = [...ours, ...(typeof settings.reference === 'string' ? theirs : [])].filter(
    (name) => !common.includes(name),
  );
  if (lone.length > 0 && !settings.operations)
    run.findings.notes.push(`Not compared, because only one side has them: ${lone.join(', ')}.`);
  // A written program may call what the list leaves out.
  const written = new Set(settings.programs.flatMap((text) => text.toLowerCase().match(/\w+|"[^"]+"/g) ?? []));
  return new Set(common.filter((name) => isListed(settings, name) || written.has(name)));
}

const isListed = ({ operations }: Settings, name: string): boolean =>
  operations?.some((listed) => listed.toLowerCase() === name) ?? true;

function programsOf(run: TestRun, settings: Settings, all: Operation[], listed: Operation[]): Program[] {
  const written = settings.programs.map((text, index) => {
    try {
      return parseProgram(text, all);
    } catch (error) {
      if (error instanceof ProgramError)
        refuse(run, ['programs', index], `${error.message}, in: ${text.trim().slice(0, 200)}`);
      throw error;
    }
  });
  const singles = listed.filter(({ parameters }) => parameters.every(({ domain }) => domain.hasInputs)).map(alone);
  const fixed = [...singles, ...written, ...starters(listed, settings.generate)];
  return [...fixed, ...generate(listed, settings.generate, fixed)];
}

/** Finds the common operations, builds the harness and makes the programs. */
export async function withComparison<T>(
  run: TestRun,
  settings: Settings,
  use: (comparison: Comparison) => Promise<T>,
): Promise<T> {
  const { subject, reference } = settings;
  const scopes = new Scopes(stagedSources(run));
  const offered = (key: string, name: string): Callable[] =>
    callablesIn(scopes, name) ??
    refuse(
      run,
      [key],
      `there is no package ${name} in the test or its libraries. Give its full name; of a generic, name an instance.`,
    );
  const ours = offered('subject', subject);
  const model = typeof reference === 'string' ? undefined : new Model(run, reference.why3, reference.module);
  const theirs = typeof reference === 'string' ? offered('reference', reference) : ours;
  if (!model && ours[0] && ours[0].home === theirs[0]?.home) refuse(run, ['reference'], 'it is the subject itself.');
  const names = commonNames(
    run,
    settings,
    new Set(ours.map(subprogramName)),
    new Set(model?.functions.keys() ?? theirs.map(subprogramName)),
  );
  const [subjects = [], references = []] = [ours, theirs].map((side) =>
    side.filter((each) => names.has(subprogramName(each))),
  );
  const table = new HarnessTable(
    [...new Set([...subjects, ...references])].filter(({ obstacle }) => !obstacle),
    settings.generators,
  );
  if (table.callables.length === 0) refuse(run, ['subject'], subjects[0]?.obstacle ?? 'there is nothing to compare.');
  for (const key of Object.keys(settings.generators)) {
    if (!table.types.some((type) => sortOf(type) === key.toLowerCase()))
      refuse(
        run,
        ['generators', key],
        `no operation has this type. The types are: ${[...new Set(table.types.map(sortOf))].join(', ')}.`,
      );
  }
  const context = [...scopes.context];
  const units = [subject, ...(typeof reference === 'string' ? [reference] : [])];
  requireAssertions(run, units);

  return withHarness(run, settings, harnessProgram(table, context), async (harness) => {
    const compiled = await Compiled.open(harness, table);
    const pairing = pair(subjects, references, compiled.domainOf);
    const fits = (operation: Operation): boolean => !model || !(compositeIn(operation) ?? operation.name.includes('.'));
    const beyond = pairing.operations.filter((operation) => !fits(operation));
    const obstacles = [
      ...pairing.obstacles,
      ...beyond.map(({ name }) => ({ name, reason: 'a model takes and gives single discrete values only' })),
    ].filter((obstacle) => isListed(settings, subprogramName(obstacle)));
    const all = pairing.operations.filter(fits);
    const operations = all.filter((operation) => isListed(settings, subprogramName(operation)));
    const own = compiled.side('subject');
    const sides = { subject: own, reference: model ? new ModelSide(model, own) : compiled.side('reference') };
    const runner = new Runner(compiled, sides, settings.samples, settings.generate.seed);
    return use({ operations, obstacles, programs: programsOf(run, settings, all, operations), runner, context });
  });
}
