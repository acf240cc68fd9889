import { lstatSync, readdirSync, readlinkSync, statSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute } from 'node:path';
import { digestOf, digestOfJson } from '../files/digest.js';
import type { FileDigests } from '../files/file-digests.js';
import { remember } from '../files/memo.js';
import { isWithin } from '../files/paths.js';
import type { Environment } from '../process/run-process.js';
import { sharedLibraryPaths } from '../process/shared-libraries.js';
import { IN_HOME, IN_WORKSPACE, NOT_THERE, splitLabel, type ReadKind, type Reads } from './reads.js';

const STATE_LENGTH = 16;
const ON_PATH: readonly ReadKind[] = ['program', 'name', 'compilers'];
/** The programs by which gprconfig knows a compiler. */
const COMPILER = /(^|-)(gnatls|gcc|g\+\+|clang(\+\+)?|gfortran)(-[\d.]+)?$/;

/** What cannot be reached is as good as absent. */
export function statOf(kind: ReadKind, path: string): Stats | undefined {
  try {
    return (kind === 'link' ? lstatSync : statSync)(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** For the state of an `entry` or a `link`. */
export const isOfPlainFile = (state: string | undefined): boolean => /^\d+ bytes/.test(state ?? '');

/** All that lies outside a test's copy, as one run finds it. A state holds no time and no owner, which a clone lacks. */
export class World {
  private readonly home = homedir();
  private readonly states = new Map<string, string>();
  private libraries: string[] | undefined;
  /** The state of a path, by the kind of read and the keeper's stamp. Tests mostly read the same files. */
  readonly stamped = new Map<string, string>();

  /** `env` is the caller's whole environment. */
  constructor(
    readonly root: string,
    private readonly env: Environment,
    readonly digests: FileDigests,
  ) {}

  /** A text without the paths that differ between checkouts and users. */
  portable(text: string): string {
    return text.replaceAll(this.root, IN_WORKSPACE).replaceAll(`${this.home}/`, `${IN_HOME}/`);
  }

  /** The workspace or the home folder, if the path lies in one. */
  anchorOf(path: string): string | undefined {
    return [this.root, this.home].find((folder) => folder !== '/' && isWithin(folder, path));
  }

  portablePath(path: string): string {
    const anchor = this.anchorOf(path);
    return anchor === undefined ? path : (anchor === this.root ? IN_WORKSPACE : IN_HOME) + path.slice(anchor.length);
  }

  localPath(subject: string): string {
    if (subject.startsWith(IN_WORKSPACE)) return this.root + subject.slice(IN_WORKSPACE.length);
    return subject.startsWith(IN_HOME) ? this.home + subject.slice(IN_HOME.length) : subject;
  }

  /** The labels of those reads that would not find the same again. `searchPath` is the test's PATH. */
  changedAmong(reads: Reads, searchPath: string): string[] {
    return [...reads].flatMap(([label, state]) => (this.stateOf(label, searchPath) === state ? [] : label));
  }

  /** As it was when this run first asked. */
  stateOf(label: string, searchPath: string): string {
    const [kind, subject] = splitLabel(label);
    const id = ON_PATH.includes(kind) ? `${label}\0${searchPath}` : label;
    return remember(this.states, id, () => this.find(kind, subject, searchPath));
  }

  private find(kind: ReadKind, subject: string, searchPath: string): string {
    const searched = (): string[] => searchPath.split(delimiter).filter((folder) => isAbsolute(folder));
    const onPath = (read: ReadKind): string[] =>
      searched().map((folder) => this.find(read, `${folder}/${subject}`, searchPath));
    switch (kind) {
      case 'variable':
        return this.stateOfText(this.env[subject]);
      case 'program':
      case 'name':
        return (
          [...new Set(onPath(kind === 'name' ? 'entry' : 'file'))].filter((state) => state !== NOT_THERE).join() ||
          NOT_THERE
        );
      case 'compilers':
        return this.stateOfText([...new Set(searched().flatMap(compilersIn))].sort().join());
      case 'library':
        this.libraries ??= sharedLibraryPaths();
        return this.stateOfText(this.libraries.filter((path) => path.endsWith(`/${subject}`)).join() || undefined);
      default:
        return this.stateOfPath(kind, this.localPath(subject), statOf(kind, this.localPath(subject)));
    }
  }

  stateOfPath(kind: ReadKind, path: string, stats: Stats | undefined): string {
    if (!stats) return NOT_THERE;
    const mode = (stats.mode & 0o100) === 0 ? '' : '+x';
    try {
      if (stats.isSymbolicLink()) return `link ${this.portable(readlinkSync(path))}`;
      if (stats.isDirectory())
        return kind === 'folder' ? digestOfJson(namesAndKinds(path)).slice(0, STATE_LENGTH) : 'folder';
      if (!stats.isFile()) return 'special';
      return (kind === 'file' ? this.digests.of(path, stats).slice(0, STATE_LENGTH) : `${stats.size} bytes`) + mode;
    } catch {
      return 'unreadable';
    }
  }

  private stateOfText(text: string | undefined): string {
    return text === undefined ? NOT_THERE : digestOf(this.portable(text)).slice(0, STATE_LENGTH);
  }
}

function compilersIn(folder: string): string[] {
  try {
    return readdirSync(folder).filter((name) => COMPILER.test(name));
  } catch {
    return [];
  }
}

function namesAndKinds(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries.map((entry) => entry.name + (entry.isDirectory() ? '/' : '')).sort();
}
