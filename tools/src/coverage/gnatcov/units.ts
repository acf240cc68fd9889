import { basename, parse } from 'node:path';
import { attributesLike, lineage, projectClosure, type Project } from '../../ada/project.js';
import { TestError } from '../../errors.js';
import { ownUnits } from '../../projects/own-units.js';
import type { ProjectTree } from '../../projects/project-tree.js';
import type { Build } from '../back-end.js';
import { byBaseName, type MeasuredFile } from '../library-files.js';

/** The projects that compile these files in a build of `root`: their own, or the last that extend those. */
export function ownersOf(root: Project, files: readonly MeasuredFile[]): Project[] {
  const members = projectClosure([root]);
  const projects = new Set(files.map(({ project }) => project));
  return members.filter(
    (member) =>
      !members.some(({ extended }) => extended === member) && lineage(member).some((each) => projects.has(each)),
  );
}

/** The switches that choose what to instrument, if there is any. A unit of which the test replaces a part is left out. */
export function unitsOfInterest(tree: ProjectTree, { root, read, replaced }: Build): string[] {
  if (replaced.length === 0)
    return ['--no-subprojects', ...ownersOf(root, read).map(({ name }) => `--projects=${name}`)];
  const unitOf = ({ project, path }: MeasuredFile): string =>
    tree.sourcesOf(project).unitOf(basename(path).toLowerCase()) ?? '';
  const others = new Set(replaced.map(unitOf));
  return [...new Set(read.map(unitOf))].filter((unit) => !others.has(unit)).map((unit) => `--units=${unit}`);
}

/** Those of these paths or labels that are sources of the unit with this SID file, which holds their paths. */
export function sourcesIn(sid: Buffer, sources: readonly string[]): string[] {
  return sources.filter((source) => sid.includes(`/${basename(source)}`));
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
