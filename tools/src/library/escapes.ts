import { basename, resolve } from 'node:path';
import { ProjectReader, type ProjectFile } from '../ada/project-reader.js';
import {
  attribute,
  isExternallyBuilt,
  objectFolder,
  outputFolders,
  projectClosure,
  projectFileName,
  valuesLike,
  type Project,
} from '../ada/project.js';
import { TestError } from '../errors.js';
import { isWithin } from '../files/paths.js';
import { DiskView } from './disk-view.js';
import { ToolValues } from './readings.js';
import type { SourceTree } from './source-tree.js';
import type { Stage } from './stage.js';

/** The projects under `root` as the tools will find them in the stage. */
function stagedProjects({ projects: { readings, libraries } }: SourceTree, stage: Stage, root: Project): Project[] {
  const view = new DiskView();
  const find = (name: string, folder: string, morePath: readonly string[]): ProjectFile | undefined => {
    for (const candidate of [folder, stage.workDir, ...stage.searchPath, ...libraries.searchFolders(morePath)]) {
      const path = resolve(candidate, projectFileName(name));
      const file = view.file(path);
      if (file) return { path, file };
    }
    return undefined;
  };
  const expand = view.filesMatching.bind(view);
  const roots = readings.flatMap((reading) => {
    const { external, implicit } = new ToolValues(reading, (name) => stage.scenario[name], libraries.env);
    return new ProjectReader({ find, expand, external, implicit }).read(stage.locate(root.path), stage.workDir) ?? [];
  });
  return projectClosure(roots);
}

/** The name of a program may be a path too. */
function programsOf(project: Project): string[] {
  const [folder = objectFolder(project)] = attribute(project, 'exec_dir');
  return valuesLike(project, /^builder\.executable\(/).map((name) => resolve(project.folder, folder, name));
}

/** A project can put a path together in ways that staging does not redirect. Tools would then write among the user's files. */
export function refuseEscapes(tree: SourceTree, stage: Stage, root: Project): void {
  for (const project of stagedProjects(tree, stage, root)) {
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
