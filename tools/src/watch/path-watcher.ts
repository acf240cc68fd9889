import { readlinkSync, realpathSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { hasCode, messageOf, UsageError } from '../errors.js';
import { remember } from '../files/memo.js';
import { isWithin } from '../files/paths.js';
import { statOf } from '../observe/world.js';

interface Folder {
  /** Absent while there is no such folder. Its parent then tells when one comes. */
  watcher: FSWatcher | undefined;
  names: Set<string>;
  isListed: boolean;
}

interface Listeners {
  /** What we write ourselves, and what is no file. */
  isIgnored: (path: string) => boolean;
  onChange: () => void;
  onError: (error: Error) => void;
}

/**
 * Tells when something changes at given paths, which need not exist. It watches their folders, as editors and git
 * replace files. A path that was made, removed or replaced is forgotten with all below it, and must be added again.
 */
export class PathWatcher {
  /** How many changes there have been. */
  changes = 0;
  private readonly folders = new Map<string, Folder>();

  constructor(private readonly listeners: Listeners) {}

  /** Returns whether the path is new to it, so that an earlier change there went unnoticed. */
  add(written: string, isListed = false): boolean {
    const path = resolve(written);
    if (this.listeners.isIgnored(path)) return false;
    const isNew = this.addEntry(path);
    if (!isListed || this.folders.get(path)?.isListed) return isNew;
    this.folderAt(path).isListed = true;
    return true;
  }

  close(): void {
    this.forgetBelow('/');
  }

  private addEntry(path: string): boolean {
    const [parent, name] = [dirname(path), basename(path)];
    if (path === parent || this.folders.get(parent)?.names.has(name)) return false;
    this.addEntry(parent);
    this.folderAt(parent).names.add(name);
    const target = targetOfLink(path);
    if (target !== undefined) this.add(target);
    return true;
  }

  private folderAt(path: string): Folder {
    return remember(this.folders, path, () => ({ watcher: this.start(path), names: new Set(), isListed: false }));
  }

  private start(folder: string): FSWatcher | undefined {
    try {
      return watch(folder, (type, name) => this.take(folder, name ?? '', type === 'rename'));
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'ENAMETOOLONG')) {
        const fix = 'Select fewer tests, or raise fs.inotify.max_user_watches and max_user_instances with sysctl.';
        this.listeners.onError(new UsageError(`${folder} cannot be watched: ${messageOf(error)}. ${fix}`));
      }
      return undefined;
    }
  }

  private take(parent: string, name: string, isReplaced: boolean): void {
    const folder = this.folders.get(parent);
    const path = join(parent, name);
    const matters = folder?.names.has(name) === true || (folder?.isListed === true && isReplaced);
    if (!matters || this.listeners.isIgnored(path)) return;
    if (isReplaced) folder.names.delete(name);
    if (isReplaced && this.folders.has(path)) this.forgetBelow(path);
    this.changes++;
    this.listeners.onChange();
  }

  private forgetBelow(top: string): void {
    for (const [path, { watcher }] of this.folders) {
      if (!isWithin(top, path)) continue;
      watcher?.close();
      this.folders.delete(path);
    }
  }
}

function targetOfLink(path: string): string | undefined {
  try {
    return statOf('link', path)?.isSymbolicLink()
      ? resolve(realpathSync.native(dirname(path)), readlinkSync(path))
      : undefined;
  } catch {
    // It has just gone, which its folder's watcher tells.
    return undefined;
  }
}
