import { dirname, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder that nx-ada is installed in. */
export const packageRoot = join(dirname(fileURLToPath(import.meta.url)), '..', '..');

/** Both paths must be absolute and normalised. A folder is within itself. */
export function isWithin(folder: string, path: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === sep || folder === sep);
}

/** As `relative`, for the same kind of paths, and far quicker for one that lies in the folder. */
export function pathFrom(folder: string, path: string): string {
  return path.startsWith(folder + sep) ? path.slice(folder.length + 1) : relative(folder, path);
}

export function commonFolder(folders: Iterable<string>): string {
  let common: string | undefined;
  for (const folder of folders) {
    common ??= folder;
    while (!isWithin(common, folder)) common = dirname(common);
  }
  return common ?? sep;
}

/** The folder that the last `..` of an absolute path leads to. A copy needs it even if the path goes down again. */
export function summitOf(written: string): string | undefined {
  const [upwards] = /^.*\/\.\.(?=\/|$)/s.exec(written) ?? [];
  return upwards && resolve(upwards);
}
