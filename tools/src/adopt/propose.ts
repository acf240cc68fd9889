import { basename, join } from 'node:path';
import { isWithin } from '../files/paths.js';
import { Libraries } from '../library/libraries.js';
import { Surroundings } from '../plan/surroundings.js';
import type { Environment } from '../process/run-process.js';
import type { LibraryConfig, Workspace } from '../suite/workspace.js';
import { contractOffers } from './contract-offers.js';
import type { Proposals } from './first-test.js';
import { folderTests } from './folder-tests.js';
import { otherRunners } from './other-runners.js';
import { listingTests, programTests } from './program-tests.js';
import { findPrograms, isListingProject } from './programs.js';
import { proofTests } from './proof-tests.js';
import { listRepository } from './repository.js';
import { rolesOf } from './roles.js';
import { surveyProjects } from './survey.js';
import { uniqueNames } from './unique-names.js';

export type NamedLibraries = Record<string, Partial<LibraryConfig>>;

export interface Adoption extends Proposals {
  libraries: NamedLibraries;
  hasCrates: boolean;
}

export interface AdoptionRequest {
  /** With the tests root that the tests are to have. */
  workspace: Workspace;
  env: Environment;
  /** The libraries, if the user has named them. */
  described: NamedLibraries | undefined;
  /** The tests root has tests of ours, so only the libraries are wanted. */
  hasTests: boolean;
}

function nameLibraries(paths: readonly string[]): NamedLibraries {
  const names = uniqueNames(paths, (path) => [basename(path, '.gpr'), path.slice(0, -'.gpr'.length)]);
  return Object.fromEntries([...names].map(([project, name]) => [name, { project }]));
}

/** The libraries and first tests of a repository, and every project and test of it that gets none. */
export async function proposeAdoption({ workspace, env, described, hasTests }: AdoptionRequest): Promise<Adoption> {
  const { root, tests, testsRoot } = workspace;
  const repository = listRepository(root);
  for (const folder of repository.folders.keys())
    if (hasTests && isWithin(testsRoot, join(root, folder))) repository.folders.delete(folder);
  const surroundings = new Surroundings(workspace, env, false, (place) => ({
    libraries: new Libraries(workspace, place.env, place),
  }));
  const survey = await surveyProjects(
    repository,
    env,
    async ({ folder }) => (await surroundings.inCrates([folder])).libraries,
  );
  const { projects } = survey;
  const listing = projects.filter(isListingProject);
  const roles = rolesOf(root, projects);
  const libraries = described ?? nameLibraries(roles.libraries);
  const crates = [...new Map(projects.flatMap(({ crate }) => (crate ? [[crate.folder, crate]] : []))).values()];
  const found = { libraries, hasCrates: crates.length > 0 };
  if (hasTests) return { ...found, tests: [], omissions: survey.omissions };

  const byName = Object.entries(libraries).flatMap(([name, { project = '' }]) =>
    projects.filter(({ path }) => path === join(project)).map((library) => [name, library] as const),
  );
  const { programs, omissions: unbuildable } = findPrograms(root, projects);
  const cases = folderTests(repository, join(tests, 'cases'), [...projects, ...survey.leftOut], programs);
  const parts = [
    listingTests(root, join(tests, 'alr'), listing),
    programTests(
      root,
      join(tests, 'run'),
      programs.filter((program) => program !== cases.fed),
    ),
    cases,
    proofTests(root, join(tests, 'proof'), new Map(byName), roles.proofs),
  ];
  const unused = roles.unused
    .filter((each) => !listing.includes(each))
    .map(({ path }) => ({
      subject: path,
      reason: 'it has no main, and seems to be no library',
      next: 'If it is one, add it to workspace.json.',
    }));
  return {
    ...found,
    tests: parts.flatMap((part) => part.tests),
    omissions: [
      ...survey.omissions,
      ...unused,
      ...unbuildable,
      ...parts.flatMap((part) => part.omissions),
      ...otherRunners(repository, crates),
      ...contractOffers(byName.map(([, library]) => library)),
    ],
  };
}
