import { basename, resolve } from 'node:path';
import {
  attribute,
  isExternallyBuilt,
  objectFolder,
  outputFolders,
  projectClosure,
  valuesLike,
  type Project,
} from '../ada/project.js';
import { TestError } from '../errors.js';
import { isWithin } from '../files/paths.js';
import type { SourceTree } from '../projects/source-tree.js';
import type { Stage } from './stage.js';
import { stagedRoots } from './staged-projects.js';

/** The name of a program may be a path too. */
function programsOf(project: Project): string[] {
  const [folder = objectFolder(project)] = attribute(project, 'exec_dir');
  return valuesLike(project, /^builder\.executable\(/).map((name) => resolve(project.folder, folder, name));
}

/** A project can put a path together in ways that staging does not redirect. Tools would then write among the user's files. */
export function refuseEscapes(tree: SourceTree, stage: Stage, root: Project): void {
  for (const project of projectClosure(stagedRoots(tree, stage, root))) {
    if (isExternallyBuilt(project) || tree.files.get(project.path)?.inPlace === true) continue;
    const outside = [
      ...outputFolders(project),
      ...(project.isAbstract ? [] : [objectFolder(project), ...programsOf(project)]),
    ].find((folder) => stage.roots.every((own) => !isWithin(own, folder)));
    if (outside !== undefined) {
      throw new TestError(
        `${basename(project.path)} would have the tools write to ${outside}, which is outside the test's copy. ` +
          'Give that path relative to the project, or whole in one string or variable.',
      );
    }
  }
}
