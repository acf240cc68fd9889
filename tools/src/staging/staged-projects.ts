import { resolve } from 'node:path';
import { ProjectReader, type ProjectFile } from '../ada/project-reader.js';
import { projectFileName, type Project } from '../ada/project.js';
import type { InputFile } from '../files/input-file.js';
import { DiskView, MOUNT_ROOT } from '../library/disk-view.js';
import { ownUnits, type OwnUnit } from '../projects/own-units.js';
import { ProjectSources } from '../projects/project-sources.js';
import { ToolValues } from '../projects/readings.js';
import type { SourceTree } from '../projects/source-tree.js';
import type { Stage } from './stage.js';

/** The project as the tools will find it in the stage, once for each of their readings. */
export function stagedRoots({ projects: { readings, libraries } }: SourceTree, stage: Stage, root: Project): Project[] {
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
  return readings.flatMap((reading) => {
    const { external, implicit } = new ToolValues(reading, (name) => stage.scenario[name], libraries.env);
    return new ProjectReader({ find, expand, external, implicit }).read(stage.locate(root.path), stage.workDir) ?? [];
  });
}

/** The staged units of a project and of those that it aggregates, the test's own files among them. */
export function stagedUnits(root: Project): OwnUnit[] {
  const view = new DiskView();
  const read = (path: string): InputFile | undefined => view.file(path);
  const sourcesOf = (project: Project): ProjectSources => new ProjectSources(project, MOUNT_ROOT, view, read);
  return [...ownUnits({ read, sourcesOf }, root), ...root.aggregated.flatMap(stagedUnits)];
}
