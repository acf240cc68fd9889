import { existsSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { attribute, attributesLike, languagesOf, projectClosure, type Project } from '../ada/project.js';
import { digestOf } from '../files/digest.js';
import { namesIn } from '../files/read.js';
import { writeFile } from '../files/write.js';
import { refuseEscapes } from '../staging/escapes.js';
import { hasSwitchesByMain, SharedObjects } from './shared-objects.js';
import type { Ending, Environment } from '../process/run-process.js';
import { configurationFor, gnat, hasWarnings } from '../toolchain/gnat.js';
import { widenForMissed, refuseUnhashedSources } from './closure-gaps.js';
import { forgetOtherBuilds, objectFolders } from './earlier-builds.js';
import type { BuildOptions, TestRun } from './test-run.js';

const OWN_TOOLCHAIN = /^(runtime|target$|toolchain|required_toolchain|config_prj_file)/;
const OWN_COMPILER = /^(compiler\.driver|ide\.compiler_command)/;

/** The project that the driver's needs named at this position. */
export function rootProject(run: TestRun, index = 0): Project {
  const project = run.tree.projects.roots[index];
  if (!project) throw new Error(`The driver declared no project number ${index}.`);
  return project;
}

/** `-P` and its argument. Every tool gets its project here, so this is where one that is unsafe is refused. */
export function projectArgs(run: TestRun, project: Project): string[] {
  refuseEscapes(run.tree, run.setting.stage, project);
  const path = run.setting.stage.locate(project.path);
  return ['-P', run.setting.client.holds(project.path) ? relative(run.workDir, path) : path];
}

export function searchPathArgs({ setting }: TestRun): string[] {
  return setting.stage.searchPath.flatMap((folder) => ['-aP', folder]);
}

/** For tools that take no `-aP`. The folders in GPR_PROJECT_PATH_FILE would come before the staged ones. */
export function searchPathEnvironment({ setting: { stage, tools } }: TestRun): Environment {
  const folders = [stage.searchPath, tools.env.GPR_PROJECT_PATH ?? []].flat();
  return { GPR_PROJECT_PATH: folders.join(delimiter), GPR_PROJECT_PATH_FILE: undefined };
}

/** Native projects of the same languages need the same configuration. To work it out takes longer than most builds. */
export async function configurationArgs(run: TestRun, root: Project): Promise<string[]> {
  const { tools, client, tempFolder } = run.setting;
  const projects = projectClosure([root]);
  const languages = [...new Set(projects.flatMap(languagesOf))].sort();
  const isAda = languages.join() === 'ada';
  const choosesTools = (project: Project): boolean =>
    attributesLike(project, OWN_TOOLCHAIN).length > 0 || (!isAda && attributesLike(project, OWN_COMPILER).length > 0);
  if (projects.some(choosesTools) || tools.env.GPR_CONFIG || client.configurations().length > 0) return [];
  const configuration = isAda
    ? (await tools.require(gnat)).facts.configuration
    : (await tools.find(configurationFor(languages)))?.facts;
  if (configuration === undefined) return [];
  if (!isAda) run.observed.addSearchForCompilers();
  // Crates may have compilers of their own. The comments hold the temporary path that gprconfig wrote to.
  const file = join(tempFolder, `${digestOf(configuration.replaceAll(/^--.*/gm, '')).slice(0, 8)}.cgpr`);
  if (!existsSync(file)) writeFile(file, configuration);
  return [`--config=${file}`, '--db-'];
}

/** The files with this ending in the object folders that a build of `root` writes to. */
export function filesBuilt(run: TestRun, root: Project, ending: string): string[] {
  return [...objectFolders(run, root).keys()].flatMap((folder) =>
    namesIn(folder).flatMap((name) => (name.endsWith(ending) ? [join(folder, name)] : [])),
  );
}

/** Builds a staged project, instrumented if the run measures the test's coverage. */
export function buildProject(run: TestRun, root: Project, options: BuildOptions = {}): Promise<Ending> {
  return run.instrumenter ? run.instrumenter.build(root, options) : compileProject(run, root, options);
}

/** Runs gprbuild, compiling only the library units that no earlier build has. */
export async function compileProject(run: TestRun, root: Project, options: BuildOptions = {}): Promise<Ending> {
  const { tools, store, stage, toolchainKey, options: runOptions } = run.setting;
  const { args = [], linkerArgs = [], env, cores = run.setting.cores, sharing = 'all' } = options;
  const { path } = await tools.require(gnat);
  // A kept directory is for debugging, which needs objects that point at its own sources.
  const shares = sharing !== 'none' && store.folder !== undefined && runOptions.cleanup !== 'none';
  // These choose what is compiled, and not how.
  const choices = ['-c', '-k', '-U', ...(hasSwitchesByMain(root) ? [] : attribute(root, 'main'))];
  const switches = args.filter((argument) => !choices.includes(argument));
  const shared = shares
    ? new SharedObjects(run.setting.shared, run.tree, stage, root, [toolchainKey, switches])
    : undefined;
  forgetOtherBuilds(run, root, args);
  await shared?.lend(sharing === 'quiet', options.isAsStaged);
  const ending = await run.exec(
    path,
    [
      ...['-q', '-p', `-j${cores}`],
      ...(await configurationArgs(run, root)),
      ...searchPathArgs(run),
      ...projectArgs(run, root),
      ...stage.scenarioArgs,
      ...args,
      ...(linkerArgs.length > 0 ? ['-largs', ...linkerArgs] : []),
    ],
    { env, anyStatus: true },
  );
  if (ending.exitCode !== 0) widenForMissed(run, ending);
  run.refuseToolFault(ending);
  if (ending.exitCode !== 0) run.findings.failedBuild = { hasWarnings: hasWarnings(ending.output.toString()) };
  run.requireSuccess(ending);
  refuseUnhashedSources(run, filesBuilt(run, root, '.ali'), [root]);
  shared?.collect();
  return ending;
}
