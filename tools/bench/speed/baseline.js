import { availableParallelism } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { attribute } from '#src/ada/project.js';
import { projectSwitches, proofSwitches } from '#src/drivers/proof/switches.js';
import { writeFile } from '#src/files/write.js';
import { writeInstalledTree } from '#src/library/installed-tree.js';
import { readCatalogue } from '#src/plan/catalogue.js';
import { Planner } from '#src/plan/planner.js';
import { shellLine } from '#src/process/quote.js';
import { defaultRunOptions } from '#src/suite/run-options.js';
import { loadWorkspace } from '#src/suite/workspace.js';
import { fitProvers, gnatprove } from '#src/toolchain/gnatprove.js';
import { tempFolder } from '../../test/support/folders.js';
import { measure } from './measure.js';

async function commandsOf({ driver, settings, tree }, { tools }, common) {
  const projects = tree.projects.roots.map((root) => ['-P', relative(tree.projects.client.home, root.path), ...common]);
  if (driver.name === 'proof') {
    const { used } = fitProvers(['cvc5', 'altergo', 'z3', 'colibri'], (await tools.require(gnatprove)).facts);
    const cores = Math.min(settings.jobs, availableParallelism());
    return [['gnatprove', ...projects[0], ...proofSwitches(settings, cores, projectSwitches([]), used)]];
  }
  return tree.projects.roots.flatMap((root, index) => {
    const [folder] = [...attribute(root, 'exec_dir'), ...attribute(root, 'object_dir'), '.'];
    const binary = settings.runs[index].binary ?? join(folder, attribute(root, 'main')[0].replace(/\.adb$/, ''));
    return [['gprbuild', '-q', '-p', ...projects[index]], [`./${binary}`]];
  });
}

/**
 * What upstream's runner does, as a shell script for each exec and proof test: a fresh copy, the tool, the program,
 * one test for each core. It measured 0.97 of upstream's time. Returns the tests' names and what runs them.
 */
export async function prepareBaseline(root, env) {
  const planner = await Planner.open(loadWorkspace(root), defaultRunOptions(), env);
  const { libraries } = planner;
  const folder = tempFolder();
  const names = [];
  for (const entry of readCatalogue(libraries).filter(({ test }) => ['exec', 'proof'].includes(test.driver))) {
    const plan = await planner.plan(entry);
    if (plan.decided) continue;
    const number = names.push(entry.test.name);
    for (const [path, { bytes }] of plan.client.files) writeFile(join(folder, `test-${number}`, path), bytes);
    const { usesSparklib, scenario, needs } = plan.tree.projects;
    const installed = join(folder, needs.bodyMode ? 'body' : 'plain');
    if (usesSparklib) writeInstalledTree(libraries.sparklib(), installed, needs.bodyMode ? 'body mode' : 'copy');
    // Each test compiles the libraries again, so it needs its own copy of those that keep objects beside their sources.
    const copies = libraries.plain.map(({ project }, index) => ['cp', '-R', dirname(project), `library-${index}`]);
    const common = [
      ...[join(installed, 'lib/gnat'), ...copies.map((copy) => copy.at(-1))].flatMap((path) => ['-aP', path]),
      ...Object.entries(scenario).map(
        ([name, value]) => `-X${name}=${value.replace('<working_dir>', join(folder, `work-${number}`))}`,
      ),
    ];
    const steps = [
      ['cp', '-R', `test-${number}`, `work-${number}`],
      ['cd', `work-${number}`],
      ...copies,
      ...(await commandsOf(plan, planner, common)),
    ];
    writeFile(
      join(folder, `${number}.sh`),
      `(${steps.map(shellLine).join(' && ')}) >/dev/null 2>&1\nstatus=$?; rm -rf work-${number}; exit $status\n`,
    );
  }
  const input = names.map((_, index) => `${index + 1}.sh`).join('\n');
  return {
    names,
    run: () => measure('xargs', ['-n1', `-P${availableParallelism()}`, 'sh'], { cwd: folder, env, input }),
  };
}
