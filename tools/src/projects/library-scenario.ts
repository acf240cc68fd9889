import { basename } from 'node:path';
import { projectClosure, type Project } from '../ada/project.js';
import { TestError } from '../errors.js';
import type { InputFile } from '../files/input-file.js';
import type { ProjectTree } from './project-tree.js';

type Tree = Pick<ProjectTree, 'client' | 'libraries'>;

/** The same by whatever link the file is reached. */
const identityOf = (file: InputFile | undefined): string | undefined => file?.origin?.stamp;

/** The libraries that the projects import, whole or by one of their parts. */
function importedLibraries(
  { client, libraries: { plain, presetName, view } }: Tree,
  projects: readonly Project[],
  readLibrary: (name: string) => Project | undefined,
): string[] {
  const whole = new Map<string, Project>();
  for (const { name, project: path } of plain) {
    const identity = identityOf(view.file(path));
    const project = identity === undefined ? undefined : projects.find(({ file }) => identityOf(file) === identity);
    if (project) whole.set(name, project);
  }
  const claimed = new Set(projectClosure([...whole.values()]).map(({ path }) => path));
  const others = new Set(
    projects.flatMap(({ path, isAbstract }) => (isAbstract || claimed.has(path) || client.holds(path) ? [] : path)),
  );
  const hasPartIn = (name: string): boolean =>
    others.size > 0 && projectClosure([readLibrary(name) ?? []].flat()).some(({ path }) => others.has(path));
  const usesPreset = whole.size === 0 || projects.some(({ path }) => basename(path).startsWith('sparklib'));
  return [
    ...plain.flatMap(({ name, project }) => (whole.has(name) || (view.file(project) && hasPartIn(name)) ? name : [])),
    ...(presetName !== undefined && usesPreset ? [presetName] : []),
  ];
}

/** The scenario that workspace.json gives a tree of projects. `own` has the variables that the test sets itself. */
export function scenarioOfImported(
  tree: Tree,
  projects: readonly Project[],
  own: Record<string, string>,
  readLibrary: (name: string) => Project | undefined,
): Record<string, string> {
  const { libraries } = tree;
  const scenarioOf = (name: string): [string, string][] =>
    Object.entries(libraries.workspace.libraries[name]?.scenario ?? {});
  const readIfUseful = (name: string): Project | undefined =>
    scenarioOf(name).length > 0 ? readLibrary(name) : undefined;
  const given = new Map<string, { value: string; library: string }>();
  for (const library of importedLibraries(tree, projects, readIfUseful)) {
    for (const [name, value] of scenarioOf(library)) {
      const other = given.get(name);
      if (other && other.value !== value && !Object.hasOwn(own, name)) {
        throw new TestError(
          `workspace.json: the scenario of ${other.library} has ${name}=${other.value} and that of ${library} has ` +
            `${name}=${value}, but both are imported, and one build has one value. ` +
            'Make them agree, or choose one with "scenario" in test.yaml.',
        );
      }
      given.set(name, { value, library });
    }
  }
  return Object.fromEntries([...given].map(([name, { value }]) => [name, value]));
}
