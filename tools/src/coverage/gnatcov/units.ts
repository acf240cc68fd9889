import { basename, parse } from 'node:path';
import { attributesLike, lineage, projectClosure } from '../../ada/project.js';
import { TestError } from '../../errors.js';
import { ownUnits } from '../../library/own-units.js';
import type { ProjectTree } from '../../library/project-tree.js';
import type { Build } from '../back-end.js';
import { byBaseName, type MeasuredFile } from '../library-files.js';

/** A unit of which the test replaces a part is not the library's. */
export function unitsOfInterest(tree: ProjectTree, { root, read, replaced }: Build): string[] {
  const members = projectClosure([root]);
  const projects = new Set(read.map(({ project }) => project));
  if (replaced.length > 0) {
    const unitOf = ({ project, path }: MeasuredFile): string =>
      tree.sourcesOf(project).unitOf(basename(path).toLowerCase()) ?? '';
    const others = new Set(replaced.map(unitOf));
    const units = [...new Set(read.map(unitOf))].filter((unit) => !others.has(unit));
    return units.length > 0 ? units.map((unit) => `--units=${unit}`) : ['--units=nx_ada_no_unit'];
  }
  const owners = members.filter(
    (member) =>
      !members.some(({ extended }) => extended === member) && lineage(member).some((each) => projects.has(each)),
  );
  return ['--no-subprojects', ...owners.map(({ name }) => `--projects=${name}`)];
}

/** gnatcov 23 takes `Project'Target` to be empty, and says nothing of the sources that it then does not see. */
export function refuseUnseenUnits(tree: ProjectTree, { root, read, replaced }: Build, sids: readonly string[]): void {
  const choosesUnits = projectClosure([root]).some((project) => attributesLike(project, /^coverage\./).length > 0);
  if (!tree.dependsOnTool || choosesUnits || replaced.length > 0) return;
  const seen = new Set(sids.map((sid) => parse(sid).name));
  const staged = byBaseName(read);
  for (const project of new Set(read.map((file) => file.project))) {
    const unseen = ownUnits(tree, project).find(({ files }) => {
      const names = [...files.keys()].filter((name) => staged.has(name));
      return names.length > 0 && !names.some((name) => seen.has(parse(name).name));
    });
    if (unseen)
      throw new TestError(
        `gnatcov reads ${basename(project.path)} otherwise than gprbuild, and misses the unit ${unseen.name}. Use the gcov back end.`,
      );
  }
}
