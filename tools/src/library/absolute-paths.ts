import { isAbsolute, resolve, sep } from 'node:path';
import { valuesLike, type Project } from '../ada/project.js';
import { stringLiteral } from '../ada/tokens.js';
import { isWithin } from '../files/paths.js';

const FOLDERS = /^(source_dirs|\w+_dir)$/;
/** A string that starts with a slash, and the `&` before it if there is one. */
const LITERAL = /(&\s*)?"(\/[^"\n]*?)(\/\*\*)?"/g;
const decoded = (latin1: string): string => Buffer.from(latin1, 'latin1').toString();

/** The absolute paths from which the projects work out their folders, as `Top` in `Top & "/obj"`. */
export function absoluteBases(projects: readonly Project[]): string[] {
  const folders = projects.flatMap((project) => valuesLike(project, FOLDERS)).filter((folder) => isAbsolute(folder));
  if (folders.length === 0) return [];
  const given = projects.flatMap(({ externals, file }) => [
    ...[...externals.values()].flatMap((value) => value ?? []),
    ...[...file.bytes.toString('latin1').matchAll(LITERAL)].flatMap(([, joined, path = '']) =>
      joined ? [] : decoded(path),
    ),
  ]);
  return given
    .flatMap((path) => (isAbsolute(path) ? resolve(path) : []))
    .filter((base) => base !== sep && folders.some((folder) => isWithin(base, resolve(folder))));
}

/** A project file with its absolute paths redirected. Every other byte stays. */
export function redirectLiterals(
  bytes: Buffer,
  project: Project | undefined,
  redirect: (path: string) => string,
): Buffer {
  const values = project ? valuesLike(project, /./) : [];
  const text = bytes
    .toString('latin1')
    .replace(LITERAL, (literal, joined: string | undefined, written: string, tail: string | undefined) => {
      const [path, pattern] = [decoded(written), tail ?? ''];
      // After an `&` it may be an element of a list, or only the end of a longer path.
      const target = joined && !values.includes(path + pattern) ? path : redirect(path);
      return target === path
        ? literal
        : (joined ?? '') + Buffer.from(stringLiteral(target + pattern)).toString('latin1');
    });
  return Buffer.from(text, 'latin1');
}
