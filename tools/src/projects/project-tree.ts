import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { ProjectReader, type ProjectFile } from '../ada/project-reader.js';
import {
  isExternallyBuilt,
  objectFolder,
  outputFolders,
  projectClosure,
  projectFileName,
  type Project,
} from '../ada/project.js';
import { TestError } from '../errors.js';
import { inputOf, type InputFile } from '../files/input-file.js';
import { remember } from '../files/memo.js';
import { summitOf } from '../files/paths.js';
import type { ClientFiles } from './client-files.js';
import { generateProject, type GeneratedProject } from './default-project.js';
import { chooseImports } from './default-imports.js';
import type { Libraries } from '../library/libraries.js';
import { scenarioOfImported } from './library-scenario.js';
import { ProjectSources } from './project-sources.js';
import { readingsBy, ToolValues, type ProjectTool, type Reading } from './readings.js';
import { sparklibProjectText, mountSparklib } from '../library/sparklib.js';

/** In a scenario value, stands for the working directory. */
export const WORKING_DIR = '<working_dir>';

export type ProjectNeed =
  | { library: string }
  | {
      file: string;
      /** Describes the project to generate when the client has no such file. */
      fallback?: (client: ClientFiles) => GeneratedProject;
    };

/** What a client asks of its projects and of the libraries behind them. */
export interface AdaNeeds {
  projects: ProjectNeed[];
  /** What the tool compiles: what the mains need, every unit of the named projects, or of their imports too. */
  compiles: 'mains' | 'project' | 'everything';
  /** The tool also takes on imported units: those that the mains need or, with no main, all of them. */
  provesImports?: boolean;
  /** Names of source files to start from, besides those that `compiles` implies. */
  files?: string[];
  /** Start from `files` and `units` alone, as the tool is told to compile no more. */
  onlyFiles?: boolean;
  /** Units that sources generated at run time will name. */
  units?: string[];
  scenario?: Record<string, string>;
  tool?: ProjectTool;
  /** Unless this is absent, `sparklib.gpr` is generated, with SPARKlib in body mode or not. */
  bodyMode?: boolean;
}

function refuseUnevaluated({ path, unevaluated }: Project): void {
  if (unevaluated === undefined) return;
  throw new TestError(
    `${path} calls ${unevaluated}, and nx-ada cannot tell what the tools make of that call, so it cannot tell which ` +
      'files the project has. Write the value out, or take it from an external variable.',
  );
}

/** The project files of one client, evaluated. */
export class ProjectTree {
  /** One for each project of the needs, as the first of `readings` has it. */
  readonly roots: Project[];
  /** The projects that a tool is told to work on: the roots of every reading, and those that they aggregate. */
  readonly requested = new Set<Project>();
  /** Those of every reading, so that what any of the tools reads is staged. */
  readonly projects: Project[];
  /** Nearly always one. */
  readings: Reading[] = [];
  scenario: Record<string, string> = {};
  /** By the folder of a project, those that the paths of its imports climb to. */
  readonly summits = new Map<string, string[]>();
  /** The project files, or patterns of them, that were looked for in vain. */
  readonly sought = new Set<string>();
  /** The imports that were found nowhere. */
  readonly missing: ReadonlySet<string>;
  usesSparklib = false;
  /** Whether a project asks for something that tools answer in different ways. */
  dependsOnTool = false;
  /** The folders in which an import was found by searching, each with its place in the search. */
  private readonly searched = new Map<string, number>();
  private readonly sources = new Map<Project, ProjectSources>();

  constructor(
    readonly client: ClientFiles,
    readonly needs: AdaNeeds,
    readonly libraries: Libraries,
  ) {
    const bodyMode = needs.bodyMode === true && libraries.presetName !== undefined;
    const allRoots = this.readUnderScenario({ ...(bodyMode && { SPARKLIB_BODY_MODE: 'On' }), ...needs.scenario });
    this.roots = allRoots.slice(0, needs.projects.length);
    for (const root of allRoots) this.requested.add(root);
    for (const { aggregated } of this.requested) for (const member of aggregated) this.requested.add(member);
    this.projects = [...new Set([...projectClosure(this.roots), ...projectClosure(allRoots)])];
    this.missing = new Set(this.projects.flatMap(({ missing }) => missing));
    this.projects.forEach(refuseUnevaluated);
    client.keepProductsOutside(() =>
      this.projects.flatMap((each) => (isExternallyBuilt(each) ? [] : [objectFolder(each), ...outputFolders(each)])),
    );
    // Choosing the imports of a generated project may have read libraries that it does not import.
    this.usesSparklib &&= this.projects.some(({ path }) => this.libraries.view.realPath(path) !== path);
    if (!this.usesSparklib && bodyMode && !this.projects.some(({ externals }) => externals.has('SPARKLIB_BODY_MODE'))) {
      delete this.scenario.SPARKLIB_BODY_MODE;
    }
    const generated = join(client.home, 'sparklib.gpr');
    if (!client.files.get('sparklib.gpr')?.origin && !this.projects.some(({ path }) => path === generated)) {
      client.files.delete('sparklib.gpr');
    }
  }

  readonly read = (path: string): InputFile | undefined =>
    this.client.holds(path) ? this.client.at(path) : this.libraries.view.file(path);

  sourcesOf(project: Project): ProjectSources {
    const { client, libraries } = this;
    return remember(this.sources, project, () => new ProjectSources(project, client.home, libraries.view, this.read));
  }

  /** In the order of our own search. In another, a tool could take an installed copy for the library under test. */
  get searchPath(): string[] {
    return [...this.searched].sort(([, a], [, b]) => a - b).map(([folder]) => folder);
  }

  /** The project that compiles this one's sources: itself, or the last that extends it. */
  ownerOf(project: Project): Project {
    const extension = this.projects.find(({ extended }) => extended === project);
    return extension && extension !== project ? this.ownerOf(extension) : project;
  }

  /**
   * Which libraries are imported, and so whose scenarios hold, shows only once the projects are read. They are read
   * with those of all libraries first, and again if that gave a value that is not theirs.
   */
  private readUnderScenario(own: Record<string, string>): Project[] {
    const { libraries } = this;
    this.scenario = { ...libraries.scenario, ...own };
    // Each turn can bring in more libraries, through the Project_Files of an aggregate.
    for (let turn = 0; ; turn++) {
      const roots = this.readRoots();
      if (!libraries.hasScenarios) return roots;
      const projects = projectClosure(roots);
      const used = this.scenario;
      this.scenario = { ...scenarioOfImported(this, projects, own, this.readLibrary), ...own };
      const isSettled = projects.every(({ externals }) =>
        [...externals.keys()].every((name) => used[name] === this.scenario[name]),
      );
      if (isSettled) return roots;
      if (turn > libraries.plain.length)
        throw new TestError("The scenarios of the libraries change which of them are imported. Give the test's own.");
    }
  }

  private readerFor(reading: Reading, scenario: Record<string, string>): [ProjectReader, ToolValues] {
    const given = (name: string): string | undefined => scenario[name]?.replaceAll(WORKING_DIR, this.client.home);
    const values = new ToolValues(reading, given, this.libraries.env);
    const { external, implicit } = values;
    return [new ProjectReader({ find: this.find, expand: this.expand, external, implicit }), values];
  }

  /** A library under its own scenario, and the test's. */
  private readonly readLibrary = (name: string): Project | undefined => {
    const { client, libraries, needs } = this;
    const scenario = { ...libraries.workspace.libraries[name]?.scenario, ...needs.scenario };
    const [reading] = readingsBy(needs.tool, libraries.target);
    return reading && this.readerFor(reading, scenario)[0].read(libraries.projectOf(name), client.home);
  };

  private readRoots(): Project[] {
    const roots: Project[] = [];
    this.readings = [];
    for (const reading of readingsBy(this.needs.tool, this.libraries.target)) {
      const [reader, values] = this.readerFor(reading, this.scenario);
      roots.push(...this.needs.projects.map((need) => this.readRoot(need, reader)));
      this.readings.push(reading);
      this.dependsOnTool ||= values.mayDiffer;
      if (!this.dependsOnTool) break;
    }
    return roots;
  }

  /** How the generated project `importer` names a library: by its file's name, unless that could mean another file. */
  private importOf(library: string, importer: string): string {
    const { client, libraries } = this;
    const path = libraries.projectOf(library);
    const name = basename(path);
    const isShared = name === importer || client.files.has(name) || libraries.projectsNamed(name).length > 1;
    return isShared ? relative(client.home, path) : basename(path, '.gpr');
  }

  private readRoot(need: ProjectNeed, reader: ProjectReader): Project {
    const { client, libraries } = this;
    let file: string;
    if ('library' in need)
      file = need.library === libraries.presetName ? 'sparklib.gpr' : libraries.projectOf(need.library);
    else {
      file = need.file;
      if (need.fallback && !this.read(resolve(client.home, file))) {
        const description = need.fallback(client);
        const read = (name: string): Project | undefined =>
          libraries.hasScenarios ? this.readLibrary(name) : reader.read(libraries.projectOf(name), client.home);
        const { imports, proofSwitches } = chooseImports(this, read, (name) => this.importOf(name, need.file));
        client.files.set(file, inputOf(generateProject({ ...description, proofSwitches }, imports)));
      }
    }
    const project = reader.read(file, client.home);
    if (!project)
      throw new TestError(`There is no project file ${file} in the test. Add it, or mend its path in test.yaml.`);
    return project;
  }

  private readonly expand = (folder: string, pattern: string): string[] => {
    const { client, libraries } = this;
    this.sought.add(resolve(folder, pattern));
    return libraries.view.filesMatching(folder, pattern).filter((path) => !client.holds(path) || client.at(path));
  };

  private readonly find = (name: string, folder: string, morePath: readonly string[]): ProjectFile | undefined => {
    const { client, libraries, needs } = this;
    const fileName = projectFileName(name);
    const hasPreset = libraries.presetName !== undefined;
    if (hasPreset && needs.bodyMode !== undefined && fileName === 'sparklib.gpr' && !this.usesSparklib) {
      client.files.set(fileName, inputOf(sparklibProjectText(libraries.sparklib())));
    }
    const lookIn = (candidate: string): ProjectFile | undefined => {
      const path = resolve(candidate, fileName);
      const file = this.read(path);
      if (!file && candidate === folder) this.sought.add(path);
      return file && { path, file };
    };
    const near = lookIn(folder) ?? lookIn(client.home);
    const summit =
      near && fileName.includes('..') && summitOf(isAbsolute(fileName) ? fileName : `${folder}/${fileName}`);
    if (summit) remember(this.summits, folder, () => []).push(summit);
    if (near) return near;
    const isSparklib = hasPreset && fileName.startsWith('sparklib');
    const mounted = isSparklib ? [mountSparklib(libraries.view, libraries.sparklib(), needs.bodyMode === true)] : [];
    this.usesSparklib ||= isSparklib;
    const folders = libraries.searchFolders(morePath);
    const [library, namesake] = libraries.projectsNamed(fileName);
    if (library !== undefined && namesake !== undefined) {
      throw new TestError(
        `A project in ${folder} imports "${name}", which may be ${library} or ${namesake}. ` +
          'Write the path of one in its with clause.',
      );
    }
    // A library comes before a file of its name that happens to lie beside another library.
    for (const candidate of [...mounted, ...(library === undefined ? [] : [dirname(library)]), ...folders]) {
      const found = lookIn(candidate);
      if (!found) continue;
      this.searched.set(candidate, folders.indexOf(candidate));
      return found;
    }
    for (const candidate of folders) this.sought.add(resolve(candidate, fileName));
    return undefined;
  };
}
