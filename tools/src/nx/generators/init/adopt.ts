import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PUBLIC_DRIVERS } from '../../../drivers/table.js';
import { isWithin } from '../../../files/paths.js';
import { jsonText } from '../../../files/write.js';
import { sparklibAt } from '../../../library/sparklib.js';
import type { Environment } from '../../../process/run-process.js';
import { discoverTests } from '../../../suite/discover.js';
import { loadWorkspace, type LibraryConfig, type Workspace } from '../../../suite/workspace.js';
import { Toolbox } from '../../../toolchain/toolbox.js';
import { libraryProof, schemaPath, writeTest, type Draft } from '../draft.js';
import { setUpNx } from './nx-files.js';
import { programTests, type FirstTest } from './program-tests.js';
import { libraryProjectPaths, surveyProjects, type FoundProject } from './survey.js';
import { uniqueNames } from './unique-names.js';

/** The tests root where `tests` is taken by something else. */
const OWN_TESTS_ROOT = 'nx-tests';

type Libraries = Record<string, Partial<LibraryConfig>>;

function holdsOurTests(workspace: Workspace): boolean {
  return discoverTests(workspace).some(({ driver }) => PUBLIC_DRIVERS.some(({ name }) => name === driver));
}

/** A `tests` folder that holds none of ours belongs to another runner, whose test.yaml files must not be read. */
function chooseTestsRoot(workspace: Workspace): string {
  if (holdsOurTests(workspace) || !existsSync(workspace.testsRoot)) return workspace.tests;
  let folder = OWN_TESTS_ROOT;
  for (let number = 2; existsSync(join(workspace.root, folder)); number++) {
    if (holdsOurTests({ ...workspace, testsRoot: join(workspace.root, folder) })) break;
    folder = `${OWN_TESTS_ROOT}-${number}`;
  }
  return folder;
}

function nameLibraries(paths: readonly string[]): Libraries {
  const names = uniqueNames(paths, (path) => [basename(path, '.gpr'), path.slice(0, -'.gpr'.length)]);
  return Object.fromEntries([...names].map(([project, name]) => [name, { project }]));
}

function proofTests(group: string, libraries: Libraries, projects: readonly FoundProject[]): FirstTest[] {
  return Object.entries(libraries).flatMap(([library, { project }]) => {
    if (!projects.some(({ path, hasSpark }) => hasSpark && path === join(project ?? ''))) return [];
    return [
      { folder: join(group, library), files: libraryProof(library), account: `proves each unit of ${project ?? ''}` },
    ];
  });
}

/** Writes what is missing of workspace.json and of the first tests. Returns what it did, for the user. */
function describeAda(draft: Draft, env: Environment): string[] {
  const workspace = loadWorkspace(draft.root);
  const { root } = workspace;
  const isDescribed = draft.exists('workspace.json');
  if (isDescribed && discoverTests(workspace).length > 0) return [];
  const isSparklib = sparklibAt(root)?.root === root;
  const tests = isDescribed || isSparklib ? workspace.tests : chooseTestsRoot(workspace);
  const testsRoot = join(root, tests);
  const hasTests = isSparklib || holdsOurTests({ ...workspace, testsRoot });
  const found = isSparklib
    ? []
    : surveyProjects(root, env).filter(({ project }) => !hasTests || !isWithin(testsRoot, project.path));
  const projects = found.filter(({ obstacle }) => obstacle === undefined);
  const surveyed: Libraries = isSparklib
    ? { sparklib: { preset: 'sparklib', source: '.' } }
    : nameLibraries(libraryProjectPaths(root, projects));
  const libraries = isDescribed ? workspace.libraries : surveyed;
  const proofs = hasTests ? [] : proofTests(join(tests, 'proof'), libraries, projects);
  const programs = hasTests ? [] : programTests(root, join(tests, 'run'), projects);
  const added = [...programs, ...proofs].filter(({ folder }) => !draft.exists(folder));
  for (const { folder, files } of added) writeTest(draft, folder, files);

  const { which } = new Toolbox(env, '', true);
  if (!isDescribed) {
    draft.write(
      'workspace.json',
      jsonText({
        $schema: schemaPath(draft, '', 'workspace'),
        tests,
        libraries,
        require: ['gprbuild', ...((proofs.length > 0 || isSparklib) && which('gnatprove') ? ['gnatprove'] : [])],
      }),
    );
  }
  if (isDescribed && added.length === 0) return [];
  return [
    `Libraries: ${Object.keys(libraries).join(', ') || 'none found'}`,
    ...added.map(({ folder, account }) => `${folder}: ${account}`),
    ...found.flatMap(({ path, obstacle }) => (obstacle === undefined ? [] : [`Left out ${path}: ${obstacle}.`])),
    ...(proofs.length > 0 && !which('gnatprove')
      ? ['Proofs are skipped while gnatprove is not installed: see "npx nx-ada doctor".']
      : []),
    added.length > 0 || hasTests
      ? 'Run the tests with "npx nx run-many -t test prove build".'
      : 'Add a test with "npx nx g nx-ada:test NAME".',
  ];
}

/** Sets a repository up for nx-ada, and changes nothing that is set up already. Returns lines for the user. */
export function adopt(draft: Draft, env: Environment): string[] {
  const mustInstall = setUpNx(draft);
  return [...(mustInstall ? ['First install the packages, with "npm install".'] : []), ...describeAda(draft, env)];
}
