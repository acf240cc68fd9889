import { basename, dirname, resolve } from 'node:path';
import { attribute, attributesLike, languagesOf, patternOf, valuesLike, type Project } from '../ada/project.js';
import type { InputFile } from '../files/input-file.js';
import { isWithin } from '../files/paths.js';
import type { DiskView, SourceIndex } from '../library/disk-view.js';

const FOREIGN_SUFFIXES = '.c .h .cc .cpp .cxx .hh .hpp .hxx .inc .def .s .asm .f'.split(' ');
const RECURSIVE = /\*\*\/?$/;
const UNIT_NAME = /^[^\d_](?!.*(__|_\.|\.[\d_.]))[\w.\P{ASCII}]*(?<![_.])$/u;
const NAMING_KEYS = { spec: ['spec', 'specification'], body: ['body', 'implementation'] };
const lower = (names: string[]): string[] => names.map((name) => basename(name).toLowerCase());
const indexOf = (key: string): string => key.slice(key.indexOf('(') + 1, -1);

export type Part = keyof typeof NAMING_KEYS;

/** Which files, outside the test's own folder, are one project's sources, and which units they hold. */
export class ProjectSources {
  /** Every source folder, the test's own included. */
  readonly allFolders: string[];
  readonly folders: string[];
  /** Those outside the test's folder as `Source_Dirs` has them, with `**`, each with its place there. */
  private readonly patterns: [pattern: string, rank: number][];
  /** These hold no source, but must exist. */
  readonly excludedFolders: string[];
  /** Lower-case names of the files that the project file mentions, and that must therefore exist. */
  readonly mentioned: string[];
  readonly excluded: ReadonlySet<string>;
  readonly index: SourceIndex;
  readonly isMixed: boolean;
  /** The place in `Source_Dirs` of each folder. */
  private readonly ranks = new Map<string, number>();
  private readonly listed: ReadonlySet<string> | undefined;
  private readonly suffixOf: Record<Part, string>;
  private readonly suffixes: string[];
  private readonly longestFirst: string[];
  private readonly foreignSuffixes: string[];
  /** The sources in other languages that are known by their names. */
  private readonly foreignNames: string[];
  private readonly dot: string;
  private readonly exceptions = new Map<string, string[]>();

  constructor(
    readonly project: Project,
    home: string,
    view: DiskView,
    read: (path: string) => InputFile | undefined,
  ) {
    this.isMixed = languagesOf(project).some((language) => language !== 'ada');
    const ignored = attribute(project, 'ignore_source_sub_dirs').map(patternOf);
    const topOf = (written: string): string =>
      resolve(project.folder, written.replaceAll('\\', '/').replace(RECURSIVE, '.'));
    const expand = (written: string): string[] => {
      const top = topOf(written);
      if (!RECURSIVE.test(written) || isWithin(home, top)) return [top];
      const isIgnored = (folder: string): boolean =>
        folder !== top && (ignored.some((pattern) => pattern.test(basename(folder))) || isIgnored(dirname(folder)));
      return view.foldersUnder(top).filter((folder) => ignored.length === 0 || !isIgnored(folder));
    };
    const given = project.attributes.has('source_dirs') ? attribute(project, 'source_dirs') : ['.'];
    const written = project.isAbstract ? [] : given;
    this.patterns = written
      .map((each, rank): [string, number] => [topOf(each) + (RECURSIVE.test(each) ? '/**' : ''), rank])
      .filter(([pattern]) => !isWithin(home, pattern));
    for (const [rank, folders] of written.map(expand).entries()) {
      for (const folder of folders) if (!this.ranks.has(folder)) this.ranks.set(folder, rank);
    }
    const excludedFolders = attribute(project, 'excluded_source_dirs').flatMap(expand);
    for (const folder of excludedFolders) this.ranks.delete(folder);
    this.excludedFolders = excludedFolders.filter((folder) => !isWithin(home, folder));
    this.allFolders = [...this.ranks.keys()];
    this.folders = this.allFolders.filter((folder) => !isWithin(home, folder));
    this.index = view.index(this.folders);

    const namesListed = (listKey: string, fileKey: string): string[] => [
      ...attribute(project, listKey),
      ...attribute(project, fileKey).flatMap(
        (file) =>
          read(resolve(project.folder, file))
            ?.bytes.toString()
            .match(/^(?!--)\S+/gm) ?? [],
      ),
    ];
    const isListed = project.attributes.has('source_files') || project.attributes.has('source_list_file');
    this.listed = isListed ? new Set(lower(namesListed('source_files', 'source_list_file'))) : undefined;
    this.excluded = new Set(
      lower([
        ...namesListed('excluded_source_files', 'excluded_source_list_file'),
        ...attribute(project, 'locally_removed_files'),
      ]),
    );

    for (const [key, files] of attributesLike(project, /^naming\.(spec|specification|body|implementation)\(/)) {
      const unit = indexOf(key);
      this.exceptions.set(unit, [...(this.exceptions.get(unit) ?? []), ...lower(files)]);
    }
    const suffix = (key: RegExp, fallback: string): string => valuesLike(project, key)[0]?.toLowerCase() ?? fallback;
    const body = suffix(/^naming\.(body|implementation)_suffix\(ada\)/, '.adb');
    const spec = suffix(/^naming\.spec(ification)?_suffix\(ada\)/, '.ads');
    this.suffixOf = { spec, body };
    this.suffixes = [...new Set([spec, body, suffix(/^naming\.separate_suffix/, body)])];
    this.longestFirst = this.suffixes.toSorted((a, b) => b.length - a.length);
    this.dot = attribute(project, 'naming.dot_replacement')[0] ?? '-';
    this.foreignSuffixes = [...FOREIGN_SUFFIXES, ...lower(valuesLike(project, /^naming\.\w+_suffix\((?!ada\))/))];
    this.foreignNames = [
      ...lower(valuesLike(project, /^naming\.\w+_exceptions\(/)),
      ...(this.isMixed ? [...(this.listed ?? [])].filter((name) => this.unitOf(name) === undefined) : []),
    ];
    this.mentioned = [
      ...(this.listed ?? []),
      ...this.namedSources,
      ...lower(attribute(project, 'main')).flatMap((main) => [main, main + body]),
    ];
  }

  /** The lower-case names that files of the unit may have. */
  fileNames(unit: string): string[] {
    const stem = unit.replaceAll('.', this.dot);
    const names = this.suffixes.map((suffix) => stem + suffix);
    // GNAT keeps a-, g-, i- and s- for its own files, and spells a child of a package A in two other ways.
    const spellings = /^[agis]-/.test(stem)
      ? names.flatMap((name) => [name, name.replace('-', '~'), name.replace('-', '__')])
      : names;
    return spellings.concat(this.exceptions.get(unit) ?? []);
  }

  /** The spec comes first. */
  filesOfUnit(unit: string): string[] {
    return this.fileNames(unit).flatMap((name) => this.sourcesNamed(name));
  }

  /** The one file that the tools take for a part of a unit. They pass over a name that no unit could have. */
  fileOfPart(unit: string, part: Part): string | undefined {
    const [chosen] = NAMING_KEYS[part].flatMap((key) => lower(attribute(this.project, `naming.${key}(${unit})`)));
    if (chosen !== undefined) return this.sourcesNamed(chosen)[0];
    if (!UNIT_NAME.test(unit)) return undefined;
    const suffix = this.suffixOf[part];
    const casing = attribute(this.project, 'naming.casing')[0]?.toLowerCase() ?? 'lowercase';
    const wrongCase = { lowercase: /[A-Z]/, uppercase: /[a-z]/ }[casing];
    return this.fileNames(unit)
      .filter((name) => this.longestFirst.find((ending) => name.endsWith(ending)) === suffix)
      .filter((name) => !this.exceptions.get(unit)?.includes(name))
      .flatMap((name) => this.sourcesNamed(name))
      .find((path) => !wrongCase?.test(basename(path).slice(0, -suffix.length)));
  }

  /** Whatever the folders hold under this name, source or not. */
  filesNamed(name: string): readonly string[] {
    return this.index.get(name) ?? [];
  }

  /** The earliest of `Source_Dirs` hides the rest. Two files under one `**` both stay, for the tools to refuse. */
  sourcesNamed(name: string): readonly string[] {
    const paths = this.excluded.has(name) || this.listed?.has(name) === false ? [] : this.filesNamed(name);
    if (paths.length < 2) return paths;
    const isHidden = (path: string): boolean =>
      paths.some((other) => basename(other) === basename(path) && this.rankOf(other) < this.rankOf(path));
    return paths.filter((path) => !isHidden(path));
  }

  /** The folders, with `**`, in which a file of this name would be a source, or would hide the one at `path`. */
  folderPatterns(path?: string): string[] {
    const most = path === undefined ? Infinity : this.rankOf(path);
    return this.patterns.flatMap(([pattern, rank]) => (rank < most ? pattern : []));
  }

  /** The endings of the names of its sources, in every language. */
  get sourceSuffixes(): string[] {
    return this.isMixed ? [...this.suffixes, ...this.foreignSuffixes] : this.suffixes;
  }

  /** The names of the sources that package Naming gives one by one. */
  get namedSources(): string[] {
    return [...[...this.exceptions.values()].flat(), ...this.foreignNames];
  }

  private rankOf(path: string): number {
    return this.ranks.get(dirname(path)) ?? 0;
  }

  /** The unit that a file of this name would hold. */
  unitOf(name: string): string | undefined {
    for (const [unit, files] of this.exceptions) if (files.includes(name)) return unit;
    const suffix = this.longestFirst.find((ending) => name.endsWith(ending));
    // The binder leaves its b__ files among the sources of a project with no object folder.
    if (suffix === undefined || name.startsWith('b__')) return undefined;
    return name
      .slice(0, -suffix.length)
      .replace(/^([agis])(~|__)/, '$1.')
      .replaceAll(this.dot, '.');
  }

  units(): string[] {
    return [...this.index.keys()].flatMap((name) =>
      this.sourcesNamed(name).length > 0 ? (this.unitOf(name) ?? []) : [],
    );
  }

  isForeign(name: string): boolean {
    const lowerName = name.toLowerCase();
    return this.foreignNames.includes(lowerName) || this.foreignSuffixes.some((suffix) => lowerName.endsWith(suffix));
  }

  /** Sources and headers in other languages. */
  foreignFiles(): string[] {
    return [...this.index].flatMap(([name, paths]) => (this.isForeign(name) ? paths : []));
  }
}
