import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createPatch } from 'diff';
import { SCAFFOLDS } from '#src/adopt/scaffolds.js';
import { checks } from '../support/ada.js';
import { repository, writeFiles } from '../support/folders.js';
import { gpr } from '../support/projects.js';
import { TestWorkspace } from '../support/workspace.js';

/** Some commands take minutes on the whole example, so by default they get a part of it, or a small repository. */
export const WHOLE = process.env.WHOLE_EXAMPLE === '1';

async function installed(workspace) {
  mkdirSync(workspace.path('node_modules/.bin'));
  for (const name of ['nx', 'nx-ada', 'run-tests', 'update-session-test'])
    symlinkSync(join(repository, 'node_modules/.bin', name), workspace.path('node_modules/.bin', name));
  Object.assign(workspace.env, {
    // Prose leaves out `npx`.
    PATH: `${workspace.path('node_modules/.bin')}:${workspace.env.PATH}`,
    // `nx reset` also clears what Nx keeps for the whole machine.
    HOME: workspace.base,
    NX_NATIVE_FILE_CACHE_DIRECTORY: join(workspace.base, 'native'),
    npm_config_update_notifier: 'false',
  });
  return workspace;
}

async function committed(workspace) {
  await workspace.commit();
  await workspace.git('update-ref', 'refs/remotes/origin/main', 'main');
  return installed(workspace);
}

export function exampleClone() {
  const covered = ['coverage_test/stack', 'coverage_test/saturating', 'coverage_test/c_strings'];
  const clone = TestWorkspace.example(
    ...(WHOLE ? ['.'] : [...covered, 'trace_test/stack', 'library_proof/higher_order_fold']),
  );
  clone.write({
    'coverage.manifest': WHOLE ? readFileSync(join(repository, 'coverage.manifest')) : covered.join('\n'),
  });
  return committed(clone);
}

export function sparklibCheckout() {
  const checkout = new TestWorkspace({}, null);
  cpSync(join(repository, 'libs/sample'), checkout.root, { recursive: true });
  const test = 'tests/coverage_test/c_strings';
  cpSync(join(repository, test), checkout.path(test), { recursive: true });
  return installed(checkout);
}

export function scaffolded() {
  const workspace = new TestWorkspace();
  for (const driver of ['diff', 'property']) writeFiles(workspace.path('tests', driver), SCAFFOLDS[driver]);
  return installed(workspace);
}

const SOURCE = 'libs/sample/src/spark-saturating.adb';
const body = (test) => `package body SPARK.Saturating is
   function Negative (X : Integer) return Boolean is (if ${test} then Yes else No);
end SPARK.Saturating;
`;

/** A library of one function, with the names that the pages use. */
export function codecRepository() {
  const files = {
    'libs/sample/codec.gpr': gpr('Codec', 'for Source_Dirs use ("src");'),
    'libs/sample/src/spark.ads':
      'package SPARK is Yes : constant Boolean := True; No : constant Boolean := False; end;',
    'libs/sample/src/spark-saturating.ads':
      'package SPARK.Saturating is function Negative (X : Integer) return Boolean; end;',
    [SOURCE]: body('X < 0'),
    'tests/faults/never.patch': createPatch(SOURCE, body('X < 0'), body('No')),
    ...checks('library_proof', 'SPARK.Saturating.Negative (-1)', ['SPARK.Saturating']),
    'tests/expect_test/arith/test.yaml': 'driver: expect',
    'tests/expect_test/arith/speed.adb': `with Expect;
procedure Speed is
   Count : Natural := 0 with Volatile;
   procedure Step is begin Count := Count + 1; end;
begin
   Expect.Benchmark ("step", Step'Access, Iterations => 100);
end Speed;`,
  };
  return committed(new TestWorkspace(files, { libraries: { codec: { project: 'libs/sample/codec.gpr' } } }));
}
