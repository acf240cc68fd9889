import { isAbsolute, resolve, sep } from 'node:path';
import { valuesLike, type Project } from '../ada/project.js';
import { stringLiteral } from '../ada/tokens.js';
import { isWithin } from '../files/paths.js';

const FOLDERS = /_dirs?$/;
/** A string that starts with a slash, and the `&` before it if there is one. */
const LITERAL = /(&\s*)?"(\/[^"\n]*)"/g;
const decoded = (latin1: string): string => Buffer.from(latin1, 'latin1').toString();

/** A text cut at the project's separators, which stay as the odd parts. `external_as_list` makes a path of each item. */
function partsOf(text: string, project: Project | undefined): string[] {
  const separators = [...(project?.separators ?? [])].filter((separator) => separator !== '' && separator !== sep);
  const pattern = separators.map((separator) => separator.replace(/\W/g, '\\$&')).join('|');
  return pattern ? text.split(new RegExp(`(${pattern})`)) : [text];
}

/** A string or a variable's value that `project` reads, with its absolute paths redirected. */
export function redirectItems(text: string, project: Project | undefined, redirect: (path: string) => string): string {
  const whole = redirect(text);
  return whole === text ? partsOf(text, project).map(redirect).join('') : whole;
}

/** The absolute paths from which the projects work out their folders, as `Top` in `Top & "/obj"`. */
export function absoluteBases(projects: readonly Project[]): string[] {
  const folders = projects.flatMap((project) => valuesLike(project, FOLDERS)).filter((folder) => isAbsolute(folder));
  if (folders.length === 0) return [];
  const given = projects.flatMap((project) =>
    [
      ...[...project.externals.values()].flatMap((value) => value ?? []),
      ...[...project.file.bytes.toString('latin1').matchAll(LITERAL)].flatMap(([, joined, path = '']) =>
        joined ? [] : decoded(path),
      ),
    ].flatMap((text) => [text, ...partsOf(text, project)]),
  );
  return given
    .flatMap((path) => (isAbsolute(path) ? resolve(path.replace(/\*\*\/?$/, '')) : []))
    .filter((base) => base !== sep && folders.some((folder) => isWithin(base, resolve(folder))));
}

/** A project file with its absolute paths redirected. Every other byte stays. */
export function redirectLiterals(
  bytes: Buffer,
  project: Project | undefined,
  redirect: (path: string) => string,
): Buffer {
  const values = project ? valuesLike(project, /./) : [];
  const text = bytes.toString('latin1').replace(LITERAL, (literal, joined: string | undefined, written: string) => {
    const path = decoded(written);
    // After an `&` it may be an element of a list, or only the end of a longer path.
    const target = joined && !values.includes(path) ? path : redirectItems(path, project, redirect);
    return target === path ? literal : (joined ?? '') + Buffer.from(stringLiteral(target)).toString('latin1');
  });
  return Buffer.from(text, 'latin1');
}
