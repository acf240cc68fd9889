import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { foreignFactsOf, linkFactsOf, stringsOf } from '../ada/link-facts.js';
import { objectFolder, valuesLike, type Project } from '../ada/project.js';
import { factsOf, withAncestors } from '../ada/source-facts.js';
import type { InputFile } from '../files/input-file.js';
import { remember } from '../files/memo.js';
import { summitOf } from '../files/paths.js';
import { buildProductsAmong } from './build-products.js';
import type { ProjectTree } from './project-tree.js';
import { includeFolders, linkerReferences } from './references.js';

const COMPILER_SWITCHES = /^(compiler|builder)\..*switches/;

/** A file with an absolute path is read where it is. The other strings that are left out can name no file. */
const couldBePath = (name: string): boolean =>
  !isAbsolute(name) && Buffer.byteLength(name) < 256 && !/[\0*]/.test(name);

/** The files that sources name by their paths: what C includes, and what Ada embeds or links. */
export class IncludedFiles {
  /** Those outside the client, by the path at which the staged sources will look for them. */
  readonly files = new Map<string, { file: InputFile; project: Project }>();
  /** The names and digests of those that may be part of a library's Ada objects. */
  readonly embedded = new Set<string>();
  readonly linkedUnits = new Set<string>();
  /** Paths, with `*` and `**`, at which a new or deleted file matters. */
  readonly watched = new Set<string>();
  /** The folders that relative paths pass through. */
  readonly waypoints = new Set<string>();
  /** Whether a relative path leads into the client or out of it. */
  crossesClient = false;
  /** Whether a source works out the name of a file, or of a symbol, so that only the tools can tell what it needs. */
  readonly worksOut = { files: false, symbols: false };
  private readonly tried = new Map<string, InputFile | undefined>();
  private readonly scanned = new Set<string>();
  private readonly searched: string[];

  /** `projects` are those that are built in the stage. */
  constructor(
    private readonly tree: ProjectTree,
    private readonly projects: readonly Project[],
  ) {
    const mixed = projects.filter((project) => tree.sourcesOf(project).isMixed);
    const ofSwitches = (mixed.length > 0 ? projects : []).flatMap((project) => includeFolders(tree, project));
    this.searched = [...new Set([...mixed.flatMap((project) => tree.sourcesOf(project).allFolders), ...ofSwitches])];
    for (const project of mixed) this.addForeignSources(project);
  }

  /** What an Ada source of `project` embeds or gives to the linker. */
  addNamedBy(path: string, file: InputFile, project: Project): void {
    const { embedded, embedsUnknown, linkerOptions, linksUnknown } = linkFactsOf(file);
    this.worksOut.files ||= embedsUnknown;
    this.worksOut.symbols ||= linksUnknown;
    if (embedded.length + linkerOptions.length === 0 && !embedsUnknown) return;
    // The compiler looks beside the source, and the assembler where it runs.
    const folders = [dirname(path), objectFolder(this.tree.ownerOf(project))];
    const names = embedsUnknown ? [...embedded, ...this.possibleNames(path, file)] : embedded;
    const found = names.flatMap((name) => folders.map((folder) => [name, this.seek(folder, name, project)] as const));
    if (!this.tree.client.holds(path)) for (const [name, each] of found) this.noteEmbedded(name, each);
    if (linkerOptions.length === 0) return;
    // The linker runs in the object folder of a main, or of a shared library.
    for (const folder of new Set([...this.tree.requested, this.tree.ownerOf(project)].map(objectFolder))) {
      for (const name of linkerReferences(this.tree, folder, linkerOptions)) this.seek(folder, name, project);
    }
  }

  /** A file that a tool has missed, from wherever it may have looked. */
  addMissed(name: string): void {
    for (const project of this.projects) {
      const included = [...this.files].flatMap(([path, found]) => (found.project === project ? dirname(path) : []));
      const own = [project.folder, objectFolder(project), ...this.tree.sourcesOf(project).allFolders];
      for (const folder of [...own, ...this.searched, ...included])
        this.noteEmbedded(name, this.include(folder, name, project));
    }
  }

  /** All that is in a folder, but for what a build left there. */
  addFolder(folder: string, project: Project): void {
    for (const name of this.namesIn(folder)) this.seek(folder, name, project);
  }

  /** For a name that is worked out: every file beside the source, or in a folder that a constant in its sight names. */
  private possibleNames(path: string, file: InputFile): string[] {
    const { tree } = this;
    const all = tree.projects.map((project) => tree.sourcesOf(project));
    const own = all.flatMap((sources) => sources.unitOf(basename(path).toLowerCase()) ?? []);
    const units = [...own, ...factsOf(file).withs].flatMap(withAncestors);
    const seen = all.flatMap((sources) => units.flatMap((unit) => sources.filesOfUnit(unit)));
    const strings = [file, ...seen.flatMap((each) => tree.read(each) ?? [])].flatMap(stringsOf).filter(couldBePath);
    const folders = ['.', ...strings.flatMap((text) => [text, dirname(text)])].filter((folder) =>
      tree.libraries.view.hasFolder(resolve(dirname(path), folder)),
    );
    return [...new Set(folders)].flatMap((folder) =>
      this.namesIn(resolve(dirname(path), folder)).map((name) => join(folder, name)),
    );
  }

  private namesIn(folder: string): string[] {
    this.watched.add(`${folder}/*`);
    const names = this.tree.libraries.view.filesIn(folder).map((path) => basename(path));
    const products = buildProductsAmong(names);
    return names.filter((name) => !products.has(name));
  }

  private noteEmbedded(name: string, file: InputFile | undefined): void {
    if (file) this.embedded.add(`${name} ${file.digest}`);
  }

  private addForeignSources(project: Project): void {
    const { client, read } = this.tree;
    const sources = this.tree.sourcesOf(project);
    const own = [...client.files.keys()]
      .map((path) => join(client.home, path))
      .filter((path) => sources.isForeign(basename(path)) && sources.allFolders.includes(dirname(path)));
    for (const path of [...own, ...sources.foreignFiles()]) this.scan(path, read(path), project);
    const switches = [project, ...this.tree.requested].flatMap((each) => valuesLike(each, COMPILER_SWITCHES));
    const forced = switches.flatMap((given, at) => {
      const [, name] = /^-(?:include|imacros)(.*)/.exec(given) ?? /^-D\w+=["<](.+)[">]$/.exec(given) ?? [];
      return name === '' ? (switches[at + 1] ?? []) : (name ?? []);
    });
    this.includeAll(objectFolder(this.tree.ownerOf(project)), forced, project);
  }

  private scan(path: string, file: InputFile | undefined, project: Project): void {
    if (!file || this.scanned.has(path)) return;
    this.scanned.add(path);
    const { includes, linkedUnits, includesUnknown, linksUnknown } = foreignFactsOf(file);
    this.worksOut.files ||= includesUnknown;
    this.worksOut.symbols ||= linksUnknown;
    for (const unit of linkedUnits) this.linkedUnits.add(unit);
    this.includeAll(dirname(path), includes, project);
  }

  /** Takes every file that a name could mean, so that the one which hides the others does so in the stage too. */
  private includeAll(from: string, names: readonly string[], project: Project): void {
    const folders = [from, objectFolder(this.tree.ownerOf(project)), ...this.searched];
    for (const name of names) {
      for (const folder of folders) this.include(folder, name, project);
    }
  }

  private include(folder: string, name: string, project: Project): InputFile | undefined {
    const file = this.seek(folder, name, project);
    if (file) this.scan(resolve(folder, name), file, project);
    return file;
  }

  private seek(folder: string, name: string, project: Project): InputFile | undefined {
    return remember(this.tried, `${folder}\0${name}`, () => this.take(folder, name, project));
  }

  private take(folder: string, name: string, project: Project): InputFile | undefined {
    if (!couldBePath(name)) return undefined;
    const written = `${folder}/${name}`;
    const { client, libraries, read } = this.tree;
    const path = resolve(written);
    // Out of a folder that is a link, `..` leads to the parent of its target.
    const file = client.holds(path) ? read(path) : (libraries.view.file(written) ?? read(path));
    if (/\w/.test(basename(name))) this.watched.add(`/**/${basename(name)}`);
    if (!file) return undefined;
    if (!client.holds(path)) this.files.set(path, { file, project });
    this.crossesClient ||= client.holds(path) !== client.holds(resolve(folder));
    for (const passed of [resolve(folder), summitOf(written)]) if (passed) this.waypoints.add(passed);
    return file;
  }
}
