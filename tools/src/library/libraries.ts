import { basename, delimiter, dirname, resolve } from 'node:path';
import { TestError } from '../errors.js';
import { isWithin } from '../files/paths.js';
import type { Environment } from '../process/run-process.js';
import type { LibraryConfig, Workspace } from '../suite/workspace.js';
import { DiskView } from './disk-view.js';
import { selectSparklib, sparklibAt, type Sparklib } from './sparklib.js';

export interface LibraryChoice {
  /** From `--sparklib-source`. */
  source?: string | true | undefined;
  gnatprovePath?: string | undefined;
  /** Where the compiler looks for installed projects. */
  systemFolders?: readonly string[] | undefined;
  /** The compiler's name for this machine. */
  target?: string | undefined;
  view?: DiskView;
  unmet?: readonly string[];
}

export interface PlainLibrary {
  name: string;
  project: string;
}

/** The libraries of a workspace as one run selects them. */
export class Libraries {
  readonly view: DiskView;
  /** The dependencies that Alire could not get. */
  readonly unmet: readonly string[];
  /** For each library, the libraries as its own Alire crate shows them. */
  readonly inOwnCrate = new Map<string, Libraries>();
  readonly plain: PlainLibrary[];
  /** The name of the library that has the `sparklib` preset. */
  readonly presetName: string | undefined;
  /** The scenario variables of all libraries. A test gets only those of the libraries that it imports. */
  readonly scenario: Record<string, string>;
  readonly systemFolders: readonly string[];
  readonly target: string | undefined;
  /** The project path that the environment gives. */
  readonly listedFolders: string[];
  private readonly namedFolders: string[];
  private readonly installedFolders: string[];
  private selected?: Sparklib;

  constructor(
    readonly workspace: Workspace,
    readonly env: Environment,
    private readonly choice: LibraryChoice,
  ) {
    this.unmet = choice.unmet ?? [];
    this.view = choice.view ?? new DiskView();
    const entries = Object.entries(workspace.libraries);
    this.plain = entries.flatMap(([name, { project }]) =>
      project ? [{ name, project: resolve(workspace.root, project) }] : [],
    );
    this.presetName = entries.find(([, library]) => library.preset)?.[0];
    this.scenario = Object.fromEntries(entries.flatMap(([, library]) => Object.entries(library.scenario)));
    this.systemFolders = choice.systemFolders ?? [];
    this.target = choice.target;
    const listFile = this.view.file(resolve(workspace.root, env.GPR_PROJECT_PATH_FILE ?? ''));
    const listed = [
      ...(listFile?.bytes.toString().match(/^(?!--).+/gm) ?? []),
      ...[env.GPR_PROJECT_PATH, env.ADA_PROJECT_PATH].flatMap((folders) => folders?.split(delimiter) ?? []),
    ];
    this.listedFolders = listed.filter(Boolean).map((folder) => resolve(workspace.root, folder));
    this.namedFolders = [...this.plain.map(({ project }) => dirname(project)), ...this.listedFolders];
    // gnatprove finds the projects that it comes with by itself, so those must be in the key too.
    const { gnatprovePath } = choice;
    const ofGnatprove = gnatprovePath
      ? ['lib/gnat', 'share/gpr'].map((part) => resolve(gnatprovePath, '../..', part))
      : [];
    this.installedFolders = [...this.systemFolders, ...ofGnatprove];
  }

  /** Where an import is looked for, after the importer's own folder and SPARKlib. */
  searchFolders(ofAggregate: readonly string[]): string[] {
    return [...this.namedFolders, ...ofAggregate, ...this.installedFolders];
  }

  /** The project files of the libraries that have this base name. */
  projectsNamed(fileName: string): string[] {
    return [...new Set(this.plain.flatMap(({ project }) => (basename(project) === fileName ? project : [])))];
  }

  get hasScenarios(): boolean {
    return Object.keys(this.scenario).length > 0;
  }

  sparklib(): Sparklib {
    if (this.selected) return this.selected;
    const { workspace, env, choice } = this;
    const configured = configuredSource(workspace);
    const fromEnvironment = env.SPARKLIB_PROJECT_PATH ? resolve(workspace.root, env.SPARKLIB_PROJECT_PATH) : undefined;
    return (this.selected = selectSparklib([
      ['--sparklib-source', choice.source === true ? (configured ?? workspace.root) : choice.source],
      ['SPARKLIB_PROJECT_PATH', fromEnvironment],
      ['"source" in workspace.json', configured],
      ['The installation of gnatprove', choice.gnatprovePath && dirname(dirname(choice.gnatprovePath))],
    ]));
  }

  /** The project file of a plain library. */
  projectOf(name: string): string {
    const library = this.plain.find((candidate) => candidate.name === name);
    if (!library) {
      const names = this.plain.map((candidate) => candidate.name).join(', ') || 'none';
      throw new TestError(`workspace.json has no library "${name}" with a project file. It has: ${names}.`);
    }
    if (!this.view.file(library.project)) {
      throw new TestError(
        `workspace.json: libraries.${name}.project: there is no file ${library.project}. Mend the path.`,
      );
    }
    return library.project;
  }
}

function configuredSource(workspace: Workspace): string | undefined {
  const preset: LibraryConfig | undefined = Object.values(workspace.libraries).find((library) => library.preset);
  return preset?.source === undefined ? undefined : resolve(workspace.root, preset.source);
}

/** The SPARKlib sources that the workspace itself holds, whether or not they are the ones under test. */
export function workspaceSparklib(workspace: Workspace): Sparklib | undefined {
  const library = sparklibAt(configuredSource(workspace) ?? workspace.root);
  return library && isWithin(workspace.root, library.root) ? library : undefined;
}
