import { existsSync } from 'node:fs';
import { basename, relative } from 'node:path';
import type { Project } from '../ada/project.js';
import { TestError } from '../errors.js';
import type { AdaNeeds } from '../projects/project-tree.js';
import { buildProject, rootProject } from '../steps/build-project.js';
import { clientProject, DEFAULT_PROJECT } from '../steps/client-project.js';
import { clearProgram } from '../steps/run-program.js';
import type { TestRun } from '../steps/test-run.js';
import { reviewAssertions, type AssertionRules } from './compiled-out.js';
import { findMain, listedMains, programPath, type Main } from './locate.js';
import { watcherArgs } from './watchers.js';

const DEFAULT_BINARY = 'obj/test';

/** Code that is compiled only now may draw warnings that its authors never saw, and those must not stop the build. */
const ASSERTIONS_ON = ['-cargs:Ada', '-gnata', '-gnatwn', '-gargs'];

/** A program is named by its main, by the file that the build makes, or by its project alone. */
export interface ProgramChoice {
  project?: string | undefined;
  main?: string | undefined;
  binary?: string | undefined;
}

export type BuildRules = Omit<AssertionRules, 'main'>;

/** The project of each choice becomes the root project at its position. */
export function programNeeds(choices: readonly ProgramChoice[], assertions: boolean | undefined): AdaNeeds {
  const projects = choices.map(({ project = DEFAULT_PROJECT, main, binary }) =>
    clientProject(project, binary ?? (main === undefined ? DEFAULT_BINARY : undefined), main, assertions),
  );
  const mains = choices.flatMap(({ main }) => main ?? []);
  return { projects, compiles: 'mains', files: mains, onlyFiles: mains.length === choices.length, bodyMode: true };
}

async function build(run: TestRun, root: Project, only: Main | undefined, rules: BuildRules): Promise<void> {
  const [first, ...others] = listedMains(root);
  // Library objects are shared only between builds with the same arguments.
  const named = !only || (others.length === 0 && only.file === first?.file) ? [] : [only.file];
  const args = [...named, ...(rules.assertions ? ASSERTIONS_ON : [])];
  const isAsStaged = run.programsRun === 0 && run.tree.projects.roots.length === 1;
  await buildProject(run, root, { args, linkerArgs: await watcherArgs(run, root), isAsStaged });
  reviewAssertions(run, root, { ...rules, main: (only ?? first)?.file });
}

/** Builds the mains, which are all that `root` lists or one of them, and returns the paths of their programs. */
export async function buildMainsOf(run: TestRun, root: Project, mains: Main[], rules: BuildRules): Promise<string[]> {
  const paths = mains.map((main) =>
    clearProgram(run, relative(run.workDir, run.setting.stage.locate(programPath(main)))),
  );
  await build(run, root, mains.length === 1 ? mains[0] : undefined, rules);
  const absent = paths.find((path) => !existsSync(path));
  if (absent === undefined) return paths;
  throw new TestError(`${basename(root.path)} was built, but its program ${basename(absent)} is not at ${absent}.`);
}

/** Builds the choice at this position of the needs, and returns the path of its program. */
export async function buildProgram(
  run: TestRun,
  { project = DEFAULT_PROJECT, main, binary }: ProgramChoice,
  index: number,
  rules: BuildRules,
): Promise<string> {
  const root = rootProject(run, index);
  const takesDefault = project === DEFAULT_PROJECT && main === undefined && listedMains(root).length !== 1;
  const file = binary ?? (takesDefault ? DEFAULT_BINARY : undefined);
  if (file === undefined) return (await buildMainsOf(run, root, [findMain(run, root, main)], rules))[0] ?? '';
  const path = clearProgram(run, file);
  await build(run, root, main === undefined ? undefined : findMain(run, root, main), rules);
  return path;
}
