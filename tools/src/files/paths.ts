import { dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder that nx-ada is installed in. */
export const packageRoot = join(dirname(fileURLToPath(import.meta.url)), '..', '..');

/** Both paths must be absolute and normalised. A folder is within itself. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === sep ? sep : folder + sep);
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
