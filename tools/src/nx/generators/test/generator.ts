import { existsSync } from 'node:fs';
import { dirname, join, normalize, relative } from 'node:path';
import type { Tree } from '@nx/devkit';
import { stringify } from 'yaml';
import { libraryProof } from '../../../adopt/first-test.js';
import { UsageError } from '../../../errors.js';
import { isWithin } from '../../../files/paths.js';
import { discoverTests } from '../../../suite/discover.js';
import { loadWorkspace, type Workspace } from '../../../suite/workspace.js';
import { writeTest } from '../draft.js';
import { SCAFFOLDS } from '../../../adopt/scaffolds.js';

export const description = 'Adds a small working test of any driver, to grow into your own.';

export const properties = {
  name: {
    type: 'string',
    description: "The test's path under the tests root, such as stack/push.",
    $default: { $source: 'argv', index: 0 },
    'x-prompt': 'What is the path of the test, under the tests root?',
  },
  driver: { type: 'string', description: "The test's driver.", enum: Object.keys(SCAFFOLDS), default: 'exec' },
  library: { type: 'string', description: 'With --driver=proof: prove this library of workspace.json, unit by unit.' },
  subject: { type: 'string', description: 'With --driver=contract: test this package of a library.' },
};

export const required = ['name'];

interface Options {
  name: string;
  driver: keyof typeof SCAFFOLDS;
  library?: string;
  subject?: string;
}

/** The new test's folder, relative to the workspace. */
function placeFor(workspace: Workspace, name: string): string {
  const folder = join(workspace.testsRoot, normalize(name));
  const path = relative(workspace.root, folder);
  if (!isWithin(workspace.testsRoot, dirname(folder)))
    throw new UsageError(`"${name}" is not a path under ${workspace.tests}. Give one such as stack/push.`);
  if (existsSync(folder)) throw new UsageError(`${path} exists already. Choose another name.`);
  const outer = discoverTests(workspace).find((test) => isWithin(test.folder, folder));
  if (outer)
    throw new UsageError(`${path} would lie inside the test ${outer.path}, and never run. Choose another name.`);
  return path;
}

export default function test(tree: Tree, { name, driver, library, subject }: Options): void {
  const workspace = loadWorkspace(tree.root);
  const folder = placeFor(workspace, name);
  if (library !== undefined && driver !== 'proof') throw new UsageError('--library goes only with --driver=proof.');
  if (library !== undefined && !Object.hasOwn(workspace.libraries, library)) {
    const names = Object.keys(workspace.libraries).join(', ') || 'none';
    throw new UsageError(`workspace.json has no library "${library}". It has: ${names}.`);
  }
  if (subject !== undefined && driver !== 'contract')
    throw new UsageError('--subject goes only with --driver=contract.');
  const scaffold = subject === undefined ? SCAFFOLDS[driver] : { 'test.yaml': stringify({ driver, subject }) };
  writeTest(tree, folder, library === undefined ? scaffold : libraryProof(library));
}
