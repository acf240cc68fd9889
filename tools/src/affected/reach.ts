import { basename, delimiter, isAbsolute, join, resolve } from 'node:path';
import { proofFolder } from '../ada/project.js';
import { driverOf } from '../drivers/table.js';
import { remember } from '../files/memo.js';
import { statIfPresent } from '../files/read.js';
import type { Entry } from '../plan/catalogue.js';
import type { Environment } from '../process/run-process.js';
import { filesWithProofSwitches } from '../projects/file-switches.js';
import type { SourceTree } from '../projects/source-tree.js';
import { readSettings } from '../suite/test-yaml.js';
import type { Workspace } from '../suite/workspace.js';
import { TOOL_VARIABLES } from '../toolchain/environment.js';
import { realPatternOf } from './path-patterns.js';
import { WatchedPaths, type AnySurroundings } from './watched-paths.js';

/** They set variables, or choose the release of nx-ada. */
const FOR_EVERY_TEST = [
  ...['nx.json', '.env', '.env.local', '.local.env'],
  ...['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb'],
];

/** What a change can mean to one test. The patterns are absolute, with `*` and `**`. */
export interface Reach {
  /** A change here selects the test. */
  watched: string[];
  /** The sources of its libraries, whether or not it reaches them. */
  librarySources: string[];
  /** Those, and the other files that are there for the tools to read. */
  forTools: string[];
  /**
   * What else it may read. `data` is any file that is not for the tools, nor in another test, nor said to be unread.
   * `sources` adds those for the tools. `anything` is for a test whose inputs cannot be worked out.
   */
  beyond: 'nothing' | 'data' | 'sources' | 'anything';
}

function librarySourcesOf({ projects: tree }: SourceTree): string[] {
  const { view } = tree.libraries;
  return tree.projects.flatMap((project) => {
    const sources = tree.sourcesOf(project);
    const names = [...sources.sourceSuffixes.map((suffix) => `*${suffix}`), ...sources.namedSources];
    return sources.folderPatterns().flatMap((folder) => names.map((name) => view.realPath(`${folder}/${name}`)));
  });
}

function projectFilesOf({ projects: { projects, libraries }, files }: SourceTree): string[] {
  return [
    ...projects.map(({ path }) => path),
    ...projects.flatMap((project) => proofFolder(project) ?? []).map((folder) => `${folder}/**/*`),
    ...[...files.keys()].filter((path) => path.endsWith('.adc')),
  ].map((path) => libraries.view.realPath(path));
}

/** What a project names and the disk lacks. The tools stop at it, and it may just have been deleted. */
function absentPathsOf({ projects: tree, sourceFolders }: SourceTree): string[] {
  const { view } = tree.libraries;
  const files = tree.projects.flatMap((project) => {
    const sources = tree.sourcesOf(project);
    const switched = tree.needs.tool === undefined ? [] : filesWithProofSwitches(tree.ownerOf(project));
    const absent = [...sources.mentioned, ...switched].filter((name) => sources.filesNamed(name).length === 0);
    return sources.folderPatterns().flatMap((folder) => absent.map((name) => `${folder}/${name}`));
  });
  const folders = sourceFolders.filter((folder) => !view.hasFolder(folder)).map((folder) => `${folder}/**/*`);
  return [...files, ...folders].map((path) => view.realPath(path));
}

/** The programs, headers and archives that the tools find through their variables. The project path is followed. */
function toolPathsOf(env: Environment, root: string): string[] {
  const pathsIn = (name: string): string[] =>
    (env[name]?.split(delimiter) ?? []).filter((path) => isAbsolute(path)).map((path) => resolve(path));
  const searched = TOOL_VARIABLES.filter((name) => name !== 'PATH' && !name.endsWith('_PROJECT_PATH')).flatMap(pathsIn);
  const listFile = env.GPR_PROJECT_PATH_FILE ? [resolve(root, env.GPR_PROJECT_PATH_FILE)] : [];
  return [
    ...pathsIn('PATH').map((folder) => join(folder, '*')),
    ...searched.flatMap((path) => [path, join(path, '**/*')]),
    ...listFile,
  ];
}

/** A test that cannot run although its own settings can be read may have been broken from anywhere. */
function hasSoundSettings({ test }: Entry): boolean {
  try {
    readSettings(test.yaml, driverOf({ ...test, problem: undefined }).schema);
    return true;
  } catch {
    return false;
  }
}

/** Works out the reach of any test of a workspace. */
export class Reaches {
  private readonly watchedPaths: WatchedPaths;
  private readonly forEveryTest: string[];
  private readonly toolPaths = new Map<Environment, string[]>();
  private readonly realPatterns = new Map<string, string[]>();

  constructor(
    private readonly workspace: Workspace,
    private readonly surroundings: AnySurroundings,
  ) {
    const { root, launcher } = workspace;
    this.watchedPaths = new WatchedPaths(workspace, surroundings);
    const ofLauncher = launcher
      .flatMap((argument) => argument.split(/[\s;&|"']+/))
      .filter((word) => word.length < 256 && statIfPresent(resolve(root, word))?.isFile());
    this.forEveryTest = [...FOR_EVERY_TEST, ...ofLauncher].map((path) => resolve(root, path));
  }

  async of(entry: Entry): Promise<Reach> {
    const { inputs, manifests, patterns } = await this.watchedPaths.of(entry);
    const tree = inputs?.tree;
    const env = inputs && (await this.surroundings.of(entry)).libraries.env;
    const ofTools = env ? remember(this.toolPaths, env, () => toolPathsOf(env, this.workspace.root)) : [];
    const librarySources = tree ? librarySourcesOf(tree) : [];
    const lent = (inputs?.client.origins.slice(1) ?? []).flatMap((each) => [`${each}/**/*.ads`, `${each}/**/*.adb`]);
    const real = (some: string[]): string[] => some.flatMap(this.withRealPath);
    const ofTree = tree ? [...absentPathsOf(tree), ...(tree.mayGain.sources ? librarySources : [])] : [];
    return {
      watched: real([...patterns, ...this.forEveryTest, ...ofTools, ...ofTree]),
      librarySources: real(librarySources),
      forTools: real(tree ? [...librarySources, ...projectFilesOf(tree), ...lent, ...manifests] : []),
      beyond: !inputs && hasSoundSettings(entry) ? 'anything' : this.beyondOf(entry, tree),
    };
  }

  private beyondOf({ runnable }: Entry, tree: SourceTree | undefined): Reach['beyond'] {
    if (!runnable) return 'nothing';
    if (!runnable.driver.runsOnlyTools && runnable.settings.inputs === undefined) return tree ? 'data' : 'sources';
    if (tree?.mayGain.files) return 'data';
    // What a launcher reads decides the environment of every test. Of Alire's files we know.
    const [launcher] = this.workspace.launcher;
    const isOpen = launcher !== undefined && basename(launcher) !== 'alr' && this.workspace.inputs === undefined;
    return isOpen ? 'data' : 'nothing';
  }

  /** Git names a file by its real path, and the link that leads to it by its own. */
  private readonly withRealPath = (pattern: string): string[] =>
    remember(this.realPatterns, pattern, () => [...new Set([pattern, realPatternOf(pattern)])]);
}
