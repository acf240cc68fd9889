import { join, relative, resolve } from 'node:path';
import { Command } from 'commander';
import { Store } from '../../cache/store.js';
import { UsageError } from '../../errors.js';
import { claimFolder } from '../../files/write.js';
import type { Plan, RunnablePlan } from '../../plan/planner.js';
import { shellLine } from '../../process/quote.js';
import { printable } from '../../report/console.js';
import { execute } from '../../run/execute.js';
import { fileNameOf } from '../../run/record.js';
import { openScratch } from '../../run/scratch.js';
import { selectExactly } from '../../suite/select.js';
import { RUN_NORMALLY } from '../../suite/test-opt.js';
import { EXIT } from '../main.js';
import { openRun, pick, withOptions } from '../options.js';

/** The plan with a driver that prints the case and builds its main, in place of running the test. */
async function exporting(plan: Plan, words: string[]): Promise<RunnablePlan> {
  const { name } = plan.entry.test;
  if ('decided' in plan) throw new UsageError(`${name} cannot run: ${plan.decided.message}`, EXIT.failure);
  const exportCase = plan.driver.exportCase?.bind(plan.driver);
  if (!exportCase) throw new UsageError(`${name} has the driver ${plan.driver.name}, which has no cases.`);
  const { buildMain } = await import('../../harness/main-program.js');
  const { CASE_MAIN } = await import('../../harness/stand-alone.js');
  const run: RunnablePlan['driver']['run'] = async (settings, testRun) => {
    const { description, main } = await exportCase(settings, testRun, words);
    console.log(printable(description));
    const { path } = await buildMain(testRun, CASE_MAIN, main, ['-s', '-g', '-O0', `${CASE_MAIN}.adb`]);
    console.log(`\nWrote ${relative('.', join(testRun.workDir, `${CASE_MAIN}.adb`))}, and built it. To debug it:`);
    console.log(`  ${shellLine(['gdb', '-ex', 'catch exception', '-ex', 'run', relative('.', path)])}`);
  };
  return { ...plan, control: RUN_NORMALLY, driver: { ...plan.driver, run } };
}

async function writeCase(name: string, words: string[], given: { output?: string }, command: Command): Promise<void> {
  const { workspace, entries, planner } = await openRun(command, { adjust: (options) => (options.cleanup = 'none') });
  const chosen = pick(entries, (tests) => selectExactly(tests, [name], 'The argument'));
  const [entry] = chosen;
  if (!entry || chosen.length > 1)
    throw new UsageError(
      `${name} stands for several tests. Name one of: ${chosen.map(({ test }) => test.name).join(', ')}`,
    );
  const plan = await exporting(await planner.plan(entry), words);
  const folder = resolve(given.output ?? join(workspace.stateFolder, 'cases', fileNameOf(entry.project)));
  // Running the plan replaces this test's subfolder, and no other.
  claimFolder(folder);
  const scratch = openScratch(planner, folder);
  const { result } = await execute(plan, { planner, store: new Store(undefined), scratch }, () => undefined).finally(
    scratch.close,
  );
  if (result.status !== 'PASS')
    throw new UsageError(
      printable(result.status === 'FAIL' ? `${result.message}\n${result.log}` : result.message),
      EXIT.failure,
    );
}

export function caseCommand(): Command {
  return withOptions(new Command('case'))
    .description('Prints one case of a generated test, and writes and builds it as a stand-alone Ada main.')
    .argument('<test>', 'its path or name')
    .argument('[case...]', "as the test's report names it: for a trace, its name and the case's number")
    .option('-o, --output <dir>', 'where to write it; the folder must be new, empty or made by nx-ada')
    .action(writeCase);
}
