import { basename, dirname, join, relative, resolve } from 'node:path';
import { patternOf } from '../ada/project.js';
import { inputOf, readInput, type InputFile } from '../files/input-file.js';
import { remember } from '../files/memo.js';
import { isWithin } from '../files/paths.js';
import { isFolder, listFolder, statIfPresent } from '../files/read.js';
import { walkFolders } from '../files/walk.js';

/** Paths under this folder do not exist: they show real folders in another layout. */
export const MOUNT_ROOT = '/.nx-ada-mounts';

export type FileReader = (realPath: string) => InputFile;

const HEADER = /\.(h|hh|hpp|hxx|inc|def)$/i;
const OF_NX = ['node_modules', '.nx'];

export interface Mount {
  at: string;
  from: string;
  /** Reads a file of the mount, when that is more than reading it. */
  read?: (realPath: string, readPlainly: FileReader) => InputFile;
}

/** The files of some source folders, by lower-case name. */
export type SourceIndex = ReadonlyMap<string, readonly string[]>;

/** The disk as one run sees it. Each file is read once, so every test of the run gets the same snapshot. */
export class DiskView {
  private readonly mounts = new Map<string, Mount>();
  private readonly files = new Map<string, InputFile | undefined>();
  private readonly trees = new Map<string, string[]>();
  private readonly indexes = new Map<string, SourceIndex>();

  constructor(
    private readonly generated: ReadonlyMap<string, InputFile> = new Map(),
    private readonly substitutes = new Map<string, Buffer>(),
  ) {}

  /** The same disk with these files laid over it, by path. A substitute holds for both views. */
  showing(generated: ReadonlyMap<string, InputFile>): DiskView {
    return new DiskView(generated, this.substitutes);
  }

  /** The folders that hold a file which is laid over the disk. The disk need not have them. */
  private generatedFolders(): string[] {
    return [...this.generated.keys()].map((path) => dirname(path));
  }

  hasFolder(path: string): boolean {
    return isFolder(this.realPath(path)) || this.generatedFolders().includes(path);
  }

  /** Shows other content for a file, by its real path. Call it before anything is read. */
  substitute(realPath: string, bytes: Buffer): void {
    this.substitutes.set(realPath, bytes);
  }

  private readonly read: FileReader = (realPath) => {
    const bytes = this.substitutes.get(realPath);
    return bytes ? inputOf(bytes, readInput(realPath)) : readInput(realPath);
  };

  mount(mount: Mount): void {
    this.mounts.set(mount.at, mount);
  }

  private mountOf(path: string): Mount | undefined {
    if (path.startsWith(MOUNT_ROOT))
      for (const mount of this.mounts.values()) if (isWithin(mount.at, path)) return mount;
    return undefined;
  }

  realPath(path: string): string {
    const mount = this.mountOf(path);
    return mount ? mount.from + path.slice(mount.at.length) : path;
  }

  file(path: string): InputFile | undefined {
    return remember(this.files, path, () => {
      if (this.generated.has(path)) return this.generated.get(path);
      const real = this.realPath(path);
      return statIfPresent(real)?.isFile()
        ? (this.mountOf(path)?.read?.(real, this.read) ?? this.read(real))
        : undefined;
    });
  }

  /** The folder and all below it, but for those in which Nx keeps itself and its state. */
  foldersUnder(folder: string): string[] {
    return remember(this.trees, folder, () => {
      const folders: string[] = [];
      walkFolders(this.realPath(folder), (path) => {
        const isOfNx = OF_NX.includes(basename(path)) && this.file(join(folder, path, '../nx.json')) !== undefined;
        if (!isOfNx) folders.push(join(folder, path));
        return !isOfNx;
      });
      return [...new Set([...folders, ...this.generatedFolders().filter((each) => isWithin(folder, each))])];
    });
  }

  index(folders: readonly string[]): SourceIndex {
    return remember(this.indexes, folders.join('\0'), () => {
      const index = new Map<string, string[]>();
      for (const folder of folders) {
        const laid = [...this.generated.keys()].flatMap((path) => (dirname(path) === folder ? basename(path) : []));
        for (const name of new Set([...listFolder(this.realPath(folder)).files, ...laid].sort())) {
          remember(index, name.toLowerCase(), () => []).push(join(folder, name));
        }
      }
      return index;
    });
  }

  /** What an `#include "a/b.h"` can reach from the folder. */
  headersUnder(folder: string): string[] {
    return this.filesUnder(folder).filter((path) => HEADER.test(path));
  }

  filesUnder(folder: string): string[] {
    return this.foldersUnder(folder).flatMap((each) => this.filesIn(each));
  }

  /** The files that a pattern of `Project_Files` stands for. */
  filesMatching(folder: string, pattern: string): string[] {
    const top = resolve(folder, dirname(pattern.replace(/\*\*.*/, '*')));
    const matcher = patternOf(relative(top, resolve(folder, pattern)));
    const files = pattern.includes('**') ? this.filesUnder(top) : this.filesIn(top);
    return files.filter((path) => matcher.test(relative(top, path)));
  }

  filesIn(folder: string): string[] {
    return [...this.index([folder]).values()].flat();
  }
}
