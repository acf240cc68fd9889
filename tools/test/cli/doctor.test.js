import { rmSync } from 'node:fs';
import { main } from '../support/ada.js';
import { useRecordedGnatprove } from '../support/stand-ins.js';
import { TestWorkspace } from '../support/workspace.js';

const doctor = (workspace, options) => workspace.command('nx-ada', ['doctor'], options);

test('it shows the tools, the provers, the selected library and the tests', async () => {
  const workspace = TestWorkspace.example('coverage_test/stack');
  useRecordedGnatprove(workspace, 14);
  const { exitCode, stdout } = await doctor(workspace);
  expect(stdout).toMatch(/ok +gprbuild +GNAT \d+/);
  expect(stdout).toMatch(/ok +provers +gnatprove has cvc5, z3/);
  expect(stdout).toContain(`SPARKlib at ${workspace.path('libs/sample')}`);
  expect(stdout).toMatch(/1 can run +coverage_test__stack/);
  expect(exitCode).toBe(0);
});

test('it fails for each thing that would fail a run, and says what to do', async () => {
  const workspace = new TestWorkspace(
    {
      'tests/t/test.yaml': 'driver: exce',
      'tests/v/test.yaml': 'driver: exec',
      'tests/v/test.gpr': 'with "unheard_of"; project Test is end Test;',
      'tests/u/test.yaml': 'driver: exec\nlarge: true',
      'tests/u/test.adb': main('null;'),
    },
    { libraries: { l: { project: 'gone.gpr' } }, require: ['no-such-tool'], provers: ['colibri'] },
  );
  useRecordedGnatprove(workspace, 14);
  workspace.addTools({ z3: '#!/bin/sh\nexit 1\n' });
  const { exitCode, stdout } = await doctor(workspace);
  for (const problem of [
    /z3 .*does not run/,
    /1 cannot run .*no unheard_of.gpr/,
    /no-such-tool .*requires it/,
    /provers .*Put colibri on PATH/,
    /l .*gone.gpr. Mend/,
    /1 cannot run .*"exec"/,
  ])
    expect(stdout).toMatch(new RegExp(`PROBLEM +${problem.source}`));
  expect(stdout).toMatch(/absent +1 skipped +large test/);
  expect(exitCode).toBe(1);
});

test('with no workspace and no compiler, it says how to get both', async () => {
  const workspace = new TestWorkspace();
  rmSync(workspace.path('nx.json'));
  const { exitCode, stdout } = await doctor(workspace, { env: { PATH: workspace.path('nowhere') } });
  expect(stdout).toMatch(/PROBLEM +gprbuild .*apt-get install gnat gprbuild/);
  expect(stdout).toMatch(/PROBLEM +set-up .*npx nx-ada init/);
  expect(exitCode).toBe(1);
});
