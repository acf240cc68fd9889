import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { attributesLike, projectClosure } from '../ada/project.js';
import { factsOf } from '../ada/source-facts.js';
import { tablesIn } from '../alire/manifest.js';
import { soundsLikeTest } from './repository.js';
import type { FoundProject } from './survey.js';

const PROOF = /(^|[^a-z])(proofs?|prove|proving|gnatprove|verif\w*)($|[^a-z])/i;
const SHOWCASE = /(^|[^a-z])(examples?|demos?|samples?|bench\w*)($|[^a-z])/i;

export interface ProjectRoles {
  /** The project files that tests may import or prove, and that coverage counts, relative to the repository. */
  libraries: string[];
  /** Those that exist for gnatprove alone. */
  proofs: FoundProject[];
  /** Those with no main that serve tests or examples, and that none of them imports. */
  unused: FoundProject[];
}

/** Whether the crate at the top of the repository names it as its own. */
function isPublished(root: string, { crate, project, path }: FoundProject): boolean {
  if (crate?.folder !== root) return false;
  // A manifest may list the project of the tests too, so that "alr build" builds them.
  if (project.name !== crate.name && soundsLikeTest(path)) return false;
  const listed = crate.fields['project-files'];
  const files = [listed, ...tablesIn(listed).flatMap((table) => Object.values(table))].flat();
  const named = listed === undefined ? [`${crate.name}.gpr`] : files.filter((file) => typeof file === 'string');
  return named.some((file) => join(root, file) === project.path);
}

export function sharesSources(one: FoundProject, other: FoundProject): boolean {
  const paths = new Set(other.sources.map(({ origin }) => origin?.path));
  return one.sources.some(({ origin }) => origin !== undefined && paths.has(origin.path));
}

export function rolesOf(root: string, projects: readonly FoundProject[]): ProjectRoles {
  const closures = projects.flatMap(({ project }) => projectClosure([project]).slice(1));
  const imported = new Set(closures.map(({ path }) => relative(root, path)));
  const isProof = (found: FoundProject): boolean => {
    const { path, project, mains } = found;
    if (mains.length > 0 || imported.has(path) || isPublished(root, found)) return false;
    const isSecondView = (other: FoundProject): boolean =>
      (imported.has(other.path) || isPublished(root, other)) && sharesSources(found, other);
    const hasProveSettings = attributesLike(project, /^prove\./).length > 0;
    if (PROOF.test(path)) return projects.length > 1 && (found.hasSpark || hasProveSettings);
    return hasProveSettings && (soundsLikeTest(path) || projects.some(isSecondView));
  };
  const proofs = projects.filter(isProof);
  const usesAunit = ({ sources }: FoundProject): boolean =>
    sources.some((file) => factsOf(file).withs.some((unit) => /^aunit\b/.test(unit)));
  const isTest = (found: FoundProject): boolean =>
    !isPublished(root, found) &&
    (soundsLikeTest(found.path) || usesAunit(found) || existsSync(join(found.project.folder, 'test.yaml')));
  const others = projects.filter((found) => !proofs.includes(found) && !isTest(found));
  const isLibrary = (found: FoundProject): boolean =>
    isPublished(root, found) || imported.has(found.path) || (found.mains.length === 0 && !SHOWCASE.test(found.path));
  // With no library, the units worth testing and proving are those of the programs.
  const own = (others.some(isLibrary) ? others.filter(isLibrary) : others).map(({ path }) => path);
  // Outside a crate, only "libraries" puts a project on the search path.
  const needed = projects.flatMap(({ crate, searched }) => (crate && crate.folder !== root ? [] : searched));
  const libraries = [...new Set([...own, ...needed])].sort();
  const unused = projects.filter(
    (found) =>
      found.mains.length === 0 &&
      !imported.has(found.path) &&
      !libraries.includes(found.path) &&
      !proofs.includes(found),
  );
  return { libraries, proofs, unused };
}
