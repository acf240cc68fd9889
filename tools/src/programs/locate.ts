import { basename, join, parse, resolve } from 'node:path';
import { attribute, objectFolder, valuesLike, type Project } from '../ada/project.js';
import { TestError } from '../errors.js';
import type { TestRun } from '../steps/test-run.js';
import { locateKey } from '../suite/test-yaml.js';

export interface Main {
  /** As its project lists it. */
  file: string;
  project: Project;
}

/** A suffix may have several dots, as ".2.ada" has. */
function withoutSuffix(file: string, project: Project): string {
  const suffixes = valuesLike(project, /^naming\.(body|implementation|spec|specification)_suffix\(/);
  const [suffix] = suffixes.filter((each) => each && file.endsWith(each)).sort((a, b) => b.length - a.length);
  return suffix ? basename(file, suffix) : parse(file).name;
}

const stemOf = (file: string, project: Project): string => withoutSuffix(file, project).toLowerCase();

/** The project itself, or those that it aggregates. */
const membersOf = (project: Project): Project[] =>
  project.aggregated.length > 0 ? [...new Set(project.aggregated.flatMap(membersOf))] : [project];

export function listedMains(root: Project): Main[] {
  return membersOf(root).flatMap((project) => attribute(project, 'main').map((file) => ({ file, project })));
}

/** gprbuild also takes a main that only its command line names. */
function unlistedMains({ tree }: TestRun, root: Project, file: string): Main[] {
  const members = membersOf(root);
  const has = (project: Project): boolean => {
    const sources = tree.projects.sourcesOf(project);
    const isOwn = sources.allFolders.some((folder) => tree.projects.client.at(join(folder, file)));
    return isOwn || sources.sourcesNamed(file.toLowerCase()).length > 0;
  };
  const isAnyListed = listedMains(root).length > 0;
  return (members.length === 1 && !isAnyListed ? members : members.filter(has)).map((project) => ({ file, project }));
}

/** The main of this name, or the project's only one. `key` is where test.yaml names it. */
export function findMain(run: TestRun, root: Project, name: string | undefined, key: PropertyKey[] = ['main']): Main {
  const listed = listedMains(root);
  const named = listed.filter(({ file, project }) => !name || stemOf(file, project) === stemOf(name, project));
  const [main, ...others] = named.length === 0 && name ? unlistedMains(run, root, name) : named;
  if (main && others.length === 0) return main;
  const files = listed.map(({ file }) => file).join(', ');
  throw new TestError(
    `${locateKey(run.setting.test.yaml, key)}: main: expected one of the mains of ${basename(root.path)} ` +
      `(${files || 'it lists none'}), but ${name === undefined ? 'the key is missing' : `found "${name}"`}`,
  );
}

/** Where a build in the user's own tree would put the program. */
export function programPath({ file, project }: Main): string {
  const stem = stemOf(file, project);
  const [bodySuffix = '.adb'] = valuesLike(project, /^naming\.(body|implementation)_suffix\(ada\)/);
  const [renamed] = [file, stem, stem + bodySuffix].flatMap((index) =>
    attribute(project, `builder.executable(${index.toLowerCase()})`),
  );
  const name = renamed ?? withoutSuffix(file, project);
  const [suffix = ''] = attribute(project, 'builder.executable_suffix');
  const [folder = objectFolder(project)] = attribute(project, 'exec_dir');
  return resolve(project.folder, folder, name.endsWith(suffix) ? name : name + suffix);
}
