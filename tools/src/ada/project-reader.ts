import { dirname, resolve } from 'node:path';
import { TestError } from '../errors.js';
import type { InputFile } from '../files/input-file.js';
import { LastingMemo, remember } from '../files/memo.js';
import { readDeclarations, readStrings } from './project-declarations.js';
import type { ProjectScope } from './project-expression.js';
import { attribute, attributesLike, isPattern, lineage, projectFileName, type Project } from './project.js';
import { TokenCursor } from './token-cursor.js';
import { sourceText, tokenize, type Token } from './tokens.js';

export interface ProjectFile {
  path: string;
  file: InputFile;
}

export interface ProjectHost {
  /** What `name` means when it is written in a file of `folder`. `morePath` is an aggregate's `Project_Path`. */
  find: (name: string, folder: string, morePath: readonly string[]) => ProjectFile | undefined;
  /** The paths that a pattern of `Project_Files` stands for. */
  expand?: (folder: string, pattern: string) => string[];
  /** `ofRoot` is the value from the `External` of an aggregate project. */
  external: (name: string, ofRoot: string | undefined) => string | undefined;
  /** The `Target` or `Runtime` of a project that has none of its own, by its key. */
  implicit?: (key: string, ofRoot: string | undefined) => string | undefined;
}

/** The attributes of a root project that change how the others are read. */
const FOR_THE_TREE = /^(target$|runtime\(|external\(|project_path$)/;

/** The projects that were read under one set of those attributes. */
interface Context {
  root?: Project;
  morePath: string[];
  projects: Map<string, Project>;
}

const tokensByDigest = new LastingMemo<string, Token[]>();

/**
 * Evaluates project files as far as is needed to know which files they read. It passes over what it does not
 * understand and over missing imports: the real tools judge the file, and their messages are the ones users know.
 */
export class ProjectReader {
  private readonly plain: Context = { morePath: [], projects: new Map() };
  private readonly contexts = new Map<string, Context>();

  constructor(private readonly host: ProjectHost) {}

  /** Reads a root project. As in gprbuild, one that sets something for its whole tree is read twice. */
  read(name: string, folder: string): Project | undefined {
    const root = this.load(name, folder, this.plain);
    const settings = root ? lineage(root).flatMap((project) => attributesLike(project, FOR_THE_TREE)) : [];
    if (!root || settings.length === 0) return root;
    const morePath = attribute(root, 'project_path').map((written) => resolve(root.folder, written));
    const context = remember(this.contexts, JSON.stringify([settings, morePath]), () => ({
      root,
      morePath,
      projects: new Map(),
    }));
    return this.load(name, folder, context);
  }

  private load(name: string, folder: string, context: Context): Project | undefined {
    const found = this.host.find(name, folder, context.morePath);
    if (!found) return undefined;
    const known = context.projects.get(found.path);
    if (known) return known;
    const project: Project = {
      path: found.path,
      file: found.file,
      name: '',
      folder: dirname(found.path),
      imports: [],
      aggregated: [],
      missing: [],
      attributes: new Map(),
      variables: new Map(),
      externals: new Map(),
      separators: new Set(),
      isAbstract: false,
    };
    context.projects.set(found.path, project);
    try {
      this.evaluate(project, context);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw new TestError(`${found.path} is nested too deeply, or makes too long a value: ${error.message}.`);
    }
    return project;
  }

  private scopeOf(project: Project, { root }: Context): ProjectScope {
    const ofRoot = (key: string): string | undefined => root && attribute(root, key)[0];
    return {
      project,
      packageName: '',
      isActive: true,
      external: (name) =>
        remember(project.externals, name, () => this.host.external(name, ofRoot(`external(${name})`))),
      implicit: (key) => this.host.implicit?.(key, ofRoot(key.replace('canonical_', ''))),
    };
  }

  private evaluate(project: Project, context: Context): void {
    const { file, folder } = project;
    const cursor = new TokenCursor(remember(tokensByDigest, file.digest, () => tokenize(sourceText(file.bytes))));
    const loadAll = (names: string[]): Project[] =>
      names.flatMap((name) => {
        const loaded = this.load(name, folder, context);
        if (!loaded) project.missing.push(projectFileName(name));
        return loaded ?? [];
      });
    const limited: string[] = [];
    while (cursor.at('with', 'limited')) {
      const isLimited = cursor.accept('limited');
      cursor.next();
      const names = readStrings(cursor, ';');
      if (isLimited) limited.push(...names);
      else project.imports.push(...loadAll(names));
    }
    project.isAbstract = cursor.at('abstract', 'aggregate');
    cursor.skipPast('project');
    project.name = cursor.name();
    if (cursor.accept('extends')) {
      cursor.accept('all');
      [project.extended] = loadAll([cursor.next()?.value ?? '']);
    }
    cursor.skipPast('is');
    const declared = new Set<string>();
    readDeclarations(cursor, this.scopeOf(project, context), declared);
    for (const [key, value] of project.extended?.attributes ?? []) {
      const packageName = /^(\w+)\./.exec(key)?.[1];
      if (packageName && !declared.has(packageName)) project.attributes.set(key, value);
    }
    project.aggregated = loadAll(
      attribute(project, 'project_files').flatMap((name) =>
        isPattern(name) ? (this.host.expand?.(folder, name) ?? []) : name,
      ),
    );
    project.imports.push(...loadAll(limited), ...project.aggregated);
  }
}
