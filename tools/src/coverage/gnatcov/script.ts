import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TestError } from '../../errors.js';
import { filesUnder } from '../../files/walk.js';
import { ClientFiles } from '../../projects/client-files.js';
import { ProjectTree } from '../../projects/project-tree.js';
import { collectSourceTree } from '../../projects/source-tree.js';
import { compileProject } from '../../steps/build-project.js';
import type { TestRun } from '../../steps/test-run.js';
import { libraryFiles, wholeLibrary } from '../library-files.js';
import { COVERAGE_ATTACHMENT, type Coverage, type Method } from '../model.js';
import { Gnatcov } from './gnatcov.js';

/** Takes over what a script instrumented in its copy of SPARKlib. Tells whether there was any. */
function adoptLibrary(run: TestRun, gnatcov: Gnatcov): boolean {
  const { libraries, stage } = run.setting;
  const sids = filesUnder(run.workDir)
    .map((path) => join(run.workDir, path))
    .filter((path) => path.endsWith('.sid') && readFileSync(path).includes(stage.roots[1]));
  if (sids.length === 0) return false;
  const tree = new ProjectTree(new ClientFiles(run.workDir), wholeLibrary(libraries.presetName ?? ''), libraries);
  gnatcov.adopt('', sids, libraryFiles(collectSourceTree(tree)));
  return true;
}

/** Measures a legacy test, whose script calls gnatcov itself. It is given the runtime, and a place for its traces. */
export async function measureScript(run: TestRun, method: Method, test: () => Promise<void>): Promise<void> {
  const gnatcov = new Gnatcov(run, method.level);
  await gnatcov.setUp();
  run.instrumenter = {
    environment: (base) => gnatcov.environment(base),
    build: (root, options) => compileProject(run, root, options),
  };
  await test();
  if (!adoptLibrary(run, gnatcov)) return;
  if (!(await gnatcov.harvest()))
    throw new TestError('The script instrumented the library, but left no coverage trace.');
  run.attachments[COVERAGE_ATTACHMENT] = { ...method, ...(await gnatcov.covered()) } satisfies Coverage;
}
