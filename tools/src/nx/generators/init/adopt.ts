import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { proposeAdoption, type Adoption } from '../../../adopt/propose.js';
import { PUBLIC_DRIVERS } from '../../../drivers/table.js';
import { jsonText } from '../../../files/write.js';
import { sparklibAt } from '../../../library/sparklib.js';
import type { Environment } from '../../../process/run-process.js';
import { discoverTests } from '../../../suite/discover.js';
import { loadWorkspace, type Workspace } from '../../../suite/workspace.js';
import { Toolbox } from '../../../toolchain/toolbox.js';
import { schemaPath, writeTest, type Draft } from '../draft.js';
import { setUpNx } from './nx-files.js';

/** The tests root where `tests` is taken by something else. */
const OWN_TESTS_ROOT = 'nx-tests';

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

async function survey(
  workspace: Workspace,
  env: Environment,
  isDescribed: boolean,
): Promise<Adoption & { testsFolder: string; hasTests: boolean }> {
  const { root } = workspace;
  const described = isDescribed ? workspace.libraries : undefined;
  if (sparklibAt(root)?.root === root) {
    const libraries = described ?? { sparklib: { preset: 'sparklib', source: '.' } };
    return { testsFolder: workspace.tests, hasTests: true, libraries, hasCrates: false, tests: [], omissions: [] };
  }
  const tests = isDescribed ? workspace.tests : chooseTestsRoot(workspace);
  const chosen = { ...workspace, tests, testsRoot: join(root, tests) };
  const hasTests = holdsOurTests(chosen);
  return { testsFolder: tests, hasTests, ...(await proposeAdoption({ workspace: chosen, env, described, hasTests })) };
}

/** Writes what is missing of workspace.json and of the first tests. Returns what it did, for the user. */
async function describeAda(draft: Draft, env: Environment): Promise<string[]> {
  const workspace = loadWorkspace(draft.root);
  const isDescribed = draft.exists('workspace.json');
  if (isDescribed && discoverTests(workspace).length > 0) return [];
  const { testsFolder, hasTests, libraries, hasCrates, tests, omissions } = await survey(workspace, env, isDescribed);
  const added = tests.filter(({ folder }) => !draft.exists(folder));
  for (const { folder, files } of added) writeTest(draft, folder, files);

  const { which } = new Toolbox(env);
  const hasProofs = added.some(({ files }) => 'test.opt' in files);
  const wanted = [...(hasCrates ? ['alr'] : []), ...(hasProofs || libraries.sparklib?.preset ? ['gnatprove'] : [])];
  if (!isDescribed) {
    const require = ['gprbuild', ...wanted.filter(which)];
    draft.write(
      'workspace.json',
      jsonText({ $schema: schemaPath(draft, '', 'workspace'), tests: testsFolder, libraries, require }),
    );
  }
  if (isDescribed && added.length === 0) return [];
  return [
    `Libraries: ${Object.keys(libraries).join(', ') || 'none found'}`,
    ...added.map(({ folder, account }) => `${folder}: ${account}`),
    ...omissions.map(({ subject, reason, next }) => `Left out ${subject}: ${reason}. ${next}`),
    ...(hasCrates && !which('alr')
      ? ['Alire is not installed, so crates get neither dependencies nor a configuration.']
      : []),
    ...(hasProofs && !which('gnatprove')
      ? ['Proofs are skipped while gnatprove is not installed: see "npx nx-ada doctor".']
      : []),
    added.length > 0 || hasTests
      ? 'Run the tests with "npx nx run-many -t test prove build".'
      : 'Add a test with "npx nx g nx-ada:test NAME".',
  ];
}

/** Sets a repository up for nx-ada, and changes nothing that is set up already. Returns lines for the user. */
export async function adopt(draft: Draft, env: Environment): Promise<string[]> {
  const mustInstall = setUpNx(draft);
  return [
    ...(mustInstall ? ['First install the packages, with "npm install".'] : []),
    ...(await describeAda(draft, env)),
  ];
}
