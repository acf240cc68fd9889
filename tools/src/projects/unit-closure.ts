import { isRuntimeSource, isRuntimeUnit } from '../ada/ali.js';
import { linkFactsOf } from '../ada/link-facts.js';
import { factsOf, withAncestors } from '../ada/source-facts.js';
import type { InputFile } from '../files/input-file.js';
import type { DiskView } from '../library/disk-view.js';
import type { ProjectSources } from './project-sources.js';

const MOST_FOLDERS_LISTED = 4;

/** The library sources that some units can reach. */
export class UnitClosure {
  /** Each file reached, with the project that it is a source of. */
  readonly files = new Map<string, ProjectSources>();
  /** Paths, with `*` and `**`, at which a file would join the closure if it appeared. */
  readonly watched = new Set<string>();
  private readonly units = new Set<string>();
  private readonly whole = new Set<ProjectSources>();
  private readonly pending: string[] = [];
  private readonly projects: readonly ProjectSources[];

  constructor(
    projects: readonly ProjectSources[],
    private readonly view: DiskView,
  ) {
    this.projects = projects.filter(({ folders }) => folders.length > 0);
    // A library may replace parts of the run-time library, which the compiler uses without a with clause.
    for (const sources of this.projects) for (const name of runtimeOverrides(sources)) this.addFileNamed(name);
  }

  addUnit(name: string): void {
    for (const unit of withAncestors(name)) {
      if (this.units.has(unit)) continue;
      this.units.add(unit);
      this.pending.push(unit);
    }
  }

  addUnitsLike(pattern: RegExp): void {
    for (const sources of this.projects) {
      for (const unit of sources.units()) if (pattern.test(unit)) this.addUnit(unit);
      this.watch(sources.folderPatterns(), '*');
    }
  }

  addFileNamed(name: string): void {
    for (const sources of this.projects) {
      const unit = sources.sourcesNamed(name).length > 0 ? sources.unitOf(name) : undefined;
      if (unit !== undefined) this.addUnit(unit);
    }
  }

  addWhole(sources: ProjectSources): void {
    if (this.whole.has(sources)) return;
    this.whole.add(sources);
    for (const unit of sources.units()) this.addUnit(unit);
    if (sources.isMixed) {
      const headers = sources.folders.flatMap((folder) => this.view.headersUnder(folder));
      for (const path of [...sources.foreignFiles(), ...headers]) this.files.set(path, sources);
    }
    for (const folder of sources.folderPatterns()) this.watched.add(`${folder}/*`);
  }

  /** The linker may take any unit of a library for a symbol, even in the place of one that it would find elsewhere. */
  addExporters(sources: ProjectSources): void {
    let names = exportersByIndex.get(sources.index);
    if (!names) {
      const exports = (path: string): boolean => {
        const file = this.view.file(path);
        return file !== undefined && linkFactsOf(file).exports;
      };
      names = [...sources.index].flatMap(([name, paths]) => (sources.unitOf(name) && paths.some(exports) ? name : []));
      exportersByIndex.set(sources.index, names);
    }
    for (const name of names) this.addFileNamed(name);
  }

  /** Adds what a source of `unit` needs. */
  follow(file: InputFile, unit: string | undefined): void {
    const facts = factsOf(file);
    for (const name of facts.withs) this.addUnit(name);
    for (const name of linkFactsOf(file).linkedUnits) this.addUnit(name);
    if (facts.uncertain) for (const sources of this.projects) this.addWhole(sources);
    if (facts.hasStubs && unit !== undefined) for (const sources of this.projects) this.addSubunits(sources, unit);
  }

  complete(): void {
    for (let unit = this.pending.pop(); unit !== undefined; unit = this.pending.pop()) {
      for (const sources of this.projects) {
        for (const name of sources.fileNames(unit)) this.visit(sources, unit, name);
      }
    }
  }

  private visit(sources: ProjectSources, unit: string, name: string): void {
    const paths = sources.sourcesNamed(name);
    if (!isRuntimeUnit(unit) && !this.whole.has(sources)) {
      this.watch(sources.folderPatterns(paths[0]), name);
    }
    for (const path of paths) {
      const file = this.files.has(path) ? undefined : this.view.file(path);
      if (!file) continue;
      this.files.set(path, sources);
      this.follow(file, unit);
    }
  }

  private addSubunits(sources: ProjectSources, parent: string): void {
    for (const unit of sources.units().filter((name) => name.startsWith(`${parent}.`))) {
      const files = sources.filesOfUnit(unit).flatMap((path) => this.view.file(path) ?? []);
      if (files.some((file) => factsOf(file).isSubunit)) this.addUnit(unit);
    }
    for (const name of sources.fileNames(`${parent}.*`).slice(1)) this.watch(sources.folderPatterns(), name);
  }

  private watch(folders: readonly string[], name: string): void {
    if (folders.length > MOST_FOLDERS_LISTED) this.watched.add(`/**/${name}`);
    else for (const folder of folders) this.watched.add(`${folder}/${name}`);
  }
}

const exportersByIndex = new WeakMap<object, string[]>();
const overridesByIndex = new WeakMap<object, string[]>();

function runtimeOverrides({ index }: ProjectSources): string[] {
  let names = overridesByIndex.get(index);
  if (!names) overridesByIndex.set(index, (names = [...index.keys()].filter(isRuntimeSource)));
  return names;
}
