import { basename, join, resolve } from 'node:path';
import { ProjectReader } from '../ada/project-reader.js';
import { projectClosure, valuesLike, type Project } from '../ada/project.js';
import { factsOf, withAncestors } from '../ada/source-facts.js';
import { TestError } from '../errors.js';
import { inputOf, type InputFile } from '../files/input-file.js';
import type { ClientFiles } from './client-files.js';
import { generateProject, type GeneratedProject } from './default-project.js';
import type { Libraries } from './libraries.js';
import { ProjectSources } from './project-sources.js';
import { clientProject, mountSparklib } from './sparklib.js';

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
  /** The tool that reads the projects, if not gprbuild. Each gives its name to the variable GPR_TOOL. */
  tool?: 'gnatprove';
  /** Unless this is absent, `sparklib.gpr` is generated, with SPARKlib in body mode or not. */
  bodyMode?: boolean;
}

/** The project files of one client, evaluated. */
export class ProjectTree {
  readonly roots: Project[];
  readonly projects: Project[];
  readonly scenario: Record<string, string>;
  /** The folders in which an import was found by searching. */
  readonly searchPath = new Set<string>();
  /** The project files that were looked for in vain. */
  readonly sought = new Set<string>();
  /** The imports that were found nowhere. */
  readonly missing = new Set<string>();
  usesSparklib = false;
  private readonly reader = new ProjectReader({
    find: (name, folder) => this.find(name, folder),
    external: (name) =>
      this.scenario[name]?.replaceAll(WORKING_DIR, this.client.home) ??
      this.libraries.env[name] ??
      (name === 'GPR_TOOL' ? (this.needs.tool ?? 'gprbuild') : undefined),
  });

  constructor(
    readonly client: ClientFiles,
    readonly needs: AdaNeeds,
    readonly libraries: Libraries,
  ) {
    const bodyMode = needs.bodyMode === true && libraries.presetName !== undefined;
    this.scenario = { ...libraries.scenario, ...(bodyMode && { SPARKLIB_BODY_MODE: 'On' }), ...needs.scenario };
    this.roots = needs.projects.map((need) => this.readRoot(need));
    this.projects = projectClosure(this.roots);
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
    return new ProjectSources(project, this.client.home, this.libraries.view, this.read);
  }

  /** The project that compiles this one's sources: itself, or the last that extends it. */
  ownerOf(project: Project): Project {
    const extension = this.projects.find(({ extended }) => extended === project);
    return extension && extension !== project ? this.ownerOf(extension) : project;
  }

  private readRoot(need: ProjectNeed): Project {
    const { client, libraries } = this;
    let file: string;
    if ('library' in need)
      file = need.library === libraries.presetName ? 'sparklib.gpr' : libraries.projectOf(need.library);
    else {
      file = need.file;
      if (need.fallback && !this.read(resolve(client.home, file))) this.generate(file, need.fallback(client));
    }
    const project = this.reader.read(file, client.home);
    if (!project)
      throw new TestError(`There is no project file ${file} in the test. Add it, or mend its path in test.yaml.`);
    return project;
  }

  /** Imports only the libraries whose units the client names, so that it does not depend on the others. */
  private generate(file: string, description: GeneratedProject): void {
    const { client, libraries } = this;
    const ownSources = [...client.files].filter(([path]) => /\.ad[sb]$/.test(path));
    const ownUnits = ownSources.map(([path]) => basename(path).slice(0, -4).replaceAll('-', '.'));
    const named = [
      ...ownSources.flatMap(([, source]) => factsOf(source).withs),
      ...ownUnits,
      ...(this.needs.units ?? []),
    ];
    let wanted = [...new Set(named.flatMap((unit) => withAncestors(unit.toLowerCase())))].filter(
      (unit) => !ownUnits.includes(unit) && !/^(ada|gnat|system|interfaces)(\.|$)/.test(unit),
    );
    const imports: string[] = [];
    const declarations = [...(description.declarations ?? [])];
    for (const { name } of libraries.plain) {
      const path = libraries.projectOf(name);
      const project = wanted.length > 0 ? this.reader.read(path, client.home) : undefined;
      const all = projectClosure(project ? [project] : []).map((member) => this.sourcesOf(member));
      const provides = (unit: string, among: ProjectSources[]): boolean =>
        among.some((sources) => sources.fileNames(unit).some((source) => sources.sourcesNamed(source).length > 0));
      if (!project || !wanted.some((unit) => provides(unit, all))) continue;
      imports.push(basename(path, '.gpr'));
      wanted = wanted.filter((unit) => !provides(unit, all));
      if (imports.length === 1 && valuesLike(project, /^prove\./).length > 0) {
        declarations.push(`package Prove renames ${project.name}.Prove;`);
      }
    }
    if (wanted.length > 0) {
      // A unit that no library has may just have been deleted from one, so all of them count.
      if (libraries.presetName !== undefined) imports.push('sparklib');
      else imports.push(...libraries.plain.map(({ project }) => basename(project, '.gpr')));
    }
    client.files.set(file, inputOf(generateProject({ ...description, declarations }, [...new Set(imports)])));
  }

  private find(name: string, folder: string): { path: string; file: InputFile } | undefined {
    const { client, libraries, needs } = this;
    const fileName = (name.endsWith('.gpr') ? name : `${name}.gpr`).replaceAll('\\', '/');
    const hasPreset = libraries.presetName !== undefined;
    if (hasPreset && needs.bodyMode !== undefined && fileName === 'sparklib.gpr' && !this.usesSparklib) {
      client.files.set(fileName, inputOf(clientProject(libraries.sparklib())));
    }
    const lookIn = (candidate: string): { path: string; file: InputFile } | undefined => {
      const path = resolve(candidate, fileName);
      const file = this.read(path);
      if (!file && candidate === folder) this.sought.add(path);
      return file && { path, file };
    };
    const near = lookIn(folder) ?? lookIn(client.home);
    if (near) return near;
    const isSparklib = hasPreset && fileName.startsWith('sparklib');
    const mounted = isSparklib ? [mountSparklib(libraries.view, libraries.sparklib(), needs.bodyMode === true)] : [];
    this.usesSparklib ||= isSparklib;
    for (const candidate of [...mounted, ...libraries.searchFolders]) {
      const found = lookIn(candidate);
      if (!found) continue;
      this.searchPath.add(candidate);
      return found;
    }
    this.missing.add(fileName);
    for (const candidate of libraries.searchFolders) this.sought.add(resolve(candidate, fileName));
    return undefined;
  }
}
