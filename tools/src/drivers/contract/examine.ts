import { TestError } from '../../errors.js';
import { requireAssertions } from '../../harness/assertions.js';
import { refuseKey } from '../../harness/code.js';
import { withHarness } from '../../harness/harness.js';
import { objectsUnderTest } from '../../harness/isolation.js';
import { declarationOf, stagedSources } from '../../harness/sources.js';
import { mayKeepState } from '../../harness/state.js';
import { symbolsOf } from '../../harness/symbols.js';
import { refuseUnreadScenario } from '../../steps/scenario.js';
import type { TestRun } from '../../steps/test-run.js';
import { earlierFailures, keepFailures } from './earlier-failures.js';
import { Explorer } from './explore.js';
import { contractProgram, suggestionsIn } from './program.js';
import type { ContractSettings } from './settings.js';
import { shrinkFailure, type Shrunk } from './shrink-walk.js';
import type { TestedPackage } from './subject.js';
import { haveOneSource, WalkRunner, type Failure } from './walk-runner.js';

/** What takes a name of a file, a command or an address, and changes something there. */
const EFFECT = new RegExp(
  `^(${[
    'ada__directories__(create|delete|rename|copy)',
    '(ada__\\w+_io|system__(file|direct|sequential)_io)__(create|open|delete)',
    'system__os_lib__(create|open|delete|rename|copy|set_|spawn|non_blocking|kill)',
    'gnat__(directory_operations__(make|remove)|sockets|expect|serial_communications)',
    '(f?open(at)?(64)?|creat|unlink(at)?|remove|rename|rmdir|truncate|chmod|system|popen|exec[lv]\\w*|posix_spawnp?|kill|socket|syscall)$',
  ].join('|')})`,
);

export interface Examination {
  explorer: Explorer;
  /** Of the operations under test, and of the default initialisation of their types. */
  failures: Failure[];
  /** The first of those with each cause. */
  shrunk: Shrunk[];
}

async function refuseEffects(run: TestRun): Promise<void> {
  const effect = (await symbolsOf(run, objectsUnderTest(run))).find(
    ({ name, isDefined }) => !isDefined && EFFECT.test(name),
  );
  if (!effect) return;
  throw new TestError(
    `The code uses ${effect.name}, so a made-up argument could change a file or start a program outside the test. ` +
      'Leave such subprograms out with "operations" or give their types "generators", then add "allow: [effects]".',
  );
}

/** The library units that declare the subject, and the generics that it is made from. */
function unitsOf({ tested }: TestedPackage): string[] {
  const units = new Set<string>();
  for (const operation of tested)
    for (let scope: typeof operation.scope | undefined = operation.scope; scope; scope = scope.around)
      if (scope.spec) {
        units.add(scope.declaration.name);
        break;
      }
  return [...units];
}

/** Builds the harness, samples each operation, and shrinks what fails: with `only`, just the failures of that one. */
export async function examineSubject(
  run: TestRun,
  settings: ContractSettings,
  subject: TestedPackage,
  only?: string,
): Promise<Examination> {
  refuseUnreadScenario(run, settings);
  const units = unitsOf(subject);
  requireAssertions(run, [settings.subject, ...units]);
  const specs = stagedSources(run).filter((source) => units.some((unit) => declarationOf(source, unit) >= 0));
  const stems = specs.map(({ name }) => name.replace(/\.\w+$/, '.'));
  const sources = stagedSources(run).filter(({ name }) => stems.some((stem) => name.startsWith(stem)));
  const program = contractProgram(subject, settings, suggestionsIn(sources));
  for (const key of Object.keys(settings.generators).filter((each) => !subject.usedGenerators.has(each)))
    refuseKey(run, ['generators', key], 'no parameter or component has this type.');

  return withHarness(run, settings, program, async (harness) => {
    if (!settings.allow.includes('effects')) await refuseEffects(run);
    const runner = new WalkRunner(harness, subject.operations, settings.lengths.high);
    const keepsState = await mayKeepState(run, settings, harness);
    const seconds = settings.sample_seconds * run.setting.options.timeoutFactor;
    const explorer = new Explorer(subject, settings, runner, { keepsState, seconds });
    await explorer.retry(earlierFailures(run, subject));
    const callable = subject.tested.filter((operation) => !subject.obstacles.has(operation));
    for (const [index, operation] of callable.entries()) {
      run.setting.progress(`${operation.name}, ${index + 1} of ${callable.length}`);
      await explorer.sample(operation);
    }
    const failures = subject.operations.flatMap((each) => (each.isHelper ? [] : (explorer.failures.get(each) ?? [])));
    const chosen = failures.filter(
      ({ operation }) => only === undefined || operation.name.toLowerCase() === only.toLowerCase(),
    );
    const shrunk: Shrunk[] = [];
    for (const failure of chosen)
      if (!shrunk.some((other) => haveOneSource(other, failure))) shrunk.push(await shrinkFailure(runner, failure));
    keepFailures(run, shrunk);
    return { explorer, failures, shrunk };
  });
}
