import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { lineage, objectFolder, type Project } from '../../ada/project.js';
import { namesIn } from '../../files/read.js';
import { remove, writeFile } from '../../files/write.js';
import type { ProjectTree } from '../../projects/project-tree.js';
import { toolName } from '../../projects/readings.js';
import { filesBuilt, searchPathEnvironment } from '../../steps/build-project.js';
import type { TestRun } from '../../steps/test-run.js';
import { gnatcov } from '../../toolchain/gnatcov.js';
import type { Build } from '../back-end.js';
import { byBaseName } from '../library-files.js';
import { adaVersionOf, DEFAULT_ADA } from './ada-version.js';
import { ownersOf, refuseUnseenUnits, sourcesIn, unitsOfInterest } from './units.js';

/** Where gnatcov writes the instrumented sources of a project, and its own units. */
export function instrumentedFolder(run: TestRun, project: Project): string {
  return join(run.setting.stage.locate(objectFolder(project)), `${project.name}-gnatcov-instr`);
}

/** Tells whether there was any unit: the `Coverage` package of a project may leave out all that a test reaches. */
async function runInstrumenter(run: TestRun, { options }: Build, args: readonly string[]): Promise<boolean> {
  const { tools, stage } = run.setting;
  const scenario = [...stage.scenarioArgs, ...(options.args ?? []).filter((argument) => argument.startsWith('-X'))];
  // It must see the projects as the build will, and would give GPR_TOOL its own name.
  const env = { ...options.env, ...searchPathEnvironment(run), GPR_TOOL: toolName(tools.env, 'gprbuild') };
  const { path } = await tools.require(gnatcov);
  const ending = await run.exec(path, ['instrument', ...args, ...scenario], { env, anyStatus: true });
  if (ending.output.includes('No unit to instrument')) return false;
  run.requireSuccess(ending);
  return true;
}

/** Traces in two versions make no MC/DC pair, so a test's project changes it only if the code would not compile. */
function versionFor(tree: ProjectTree, { root, read }: Build, owner: Project): number {
  const sources = lineage(owner)
    .map((member) => tree.sourcesOf(member))
    .flatMap((all) => [...all.index.keys()].filter((name) => all.unitOf(name) !== undefined));
  const actual = adaVersionOf(tree, root, owner, sources);
  const isRootMeasured = ownersOf(root, read).includes(root);
  return isRootMeasured || actual < DEFAULT_ADA ? actual : adaVersionOf(tree, owner, owner, sources);
}

/** What gnatcov wrote for one project, which may share its object folder with another. */
function productsOf(run: TestRun, { read }: Build, owner: Project): string[] {
  const [folder, members] = [instrumentedFolder(run, owner), lineage(owner)];
  const sources = read.flatMap(({ project, path }) => (members.includes(project) ? path : []));
  const sids = filesBuilt(run, owner, '.sid').filter((sid) => sourcesIn(readFileSync(sid), sources).length > 0);
  return [...sids, ...namesIn(folder).map((name) => join(folder, name))];
}

/** A client in an older Ada reads the library's specs and generics too, which now hold `declare` expressions. */
function declareAda2022(source: Buffer): Buffer {
  return Buffer.from(source.toString('latin1').replace(/^(\xef\xbb\xbf)?/, '$1pragma Ada_2022; '), 'latin1');
}

/**
 * Instruments the library files that a build reads, each project in its own version of Ada. Returns the SID files.
 * `args` name the project, whose mains will write the traces.
 */
export async function instrument(run: TestRun, build: Build, args: readonly string[]): Promise<string[]> {
  const { root, read } = build;
  const tree = run.tree.projects;
  const units = unitsOfInterest(tree, build);
  if (units.length === 0) return [];
  const { latestAda } = (await run.setting.tools.require(gnatcov)).facts;
  const versions = new Map<number, Project[]>();
  for (const owner of ownersOf(root, read)) {
    const version = Math.min(versionFor(tree, build, owner), latestAda);
    versions.set(version, [...(versions.get(version) ?? []), owner]);
  }
  // An earlier build may have chosen other sources.
  filesBuilt(run, root, '.sid').forEach(remove);
  const names = byBaseName(read);
  const isAdaSource = (name: string): boolean => {
    const file = names.get(name);
    return file !== undefined && tree.sourcesOf(file.project).unitOf(name.toLowerCase()) !== undefined;
  };
  // One call takes one version and replaces all that the last one wrote, so each project's share is put back.
  const products = new Map<string, Buffer>();
  for (const [version, owners] of versions) {
    const ada = version === DEFAULT_ADA ? [] : [`--ada=${version}`];
    if (!(await runInstrumenter(run, build, [...args, ...units, ...ada]))) break;
    for (const path of owners.flatMap((owner) => productsOf(run, build, owner))) {
      const content = readFileSync(path);
      products.set(path, version === 2022 && isAdaSource(basename(path)) ? declareAda2022(content) : content);
    }
  }
  for (const [path, content] of products) writeFile(path, content);
  const sids = filesBuilt(run, root, '.sid');
  refuseUnseenUnits(tree, build, sids);
  return sids;
}
