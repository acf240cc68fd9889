import { readIfPresent } from '../files/read.js';

/** The loader's index of shared libraries. Installing any package may change it. */
export const LOADER_CACHE = '/etc/ld.so.cache';

export const isSharedLibrary = (path: string): boolean => /\.so(\.[^/]*)?$/.test(path);

/** The paths in that index, which it holds as plain strings. */
export function sharedLibraryPaths(): string[] {
  return (
    readIfPresent(LOADER_CACHE)
      ?.toString('latin1')
      .match(/\/[^\0]+\.so[^\0]*/g) ?? []
  );
}
