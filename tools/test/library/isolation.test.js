import { checks, libraryProject, main, unit, WITH_LIBRARY } from '../support/ada.js';
import { gpr } from '../support/projects.js';
import { each, TestWorkspace } from '../support/workspace.js';

test('projects that share an object folder do not run the objects of each other', async () => {
  const project = (name, folder) =>
    gpr(
      name,
      `for Source_Dirs use (".", "${folder}"); for Main use ("test.adb"); for Object_Dir use "obj";
       package Compiler is for Default_Switches ("Ada") use ("-gnata"); end Compiler;`,
    );
  const workspace = new TestWorkspace({
    ...checks('t', 'A.Value = 1', ['A'], 'runs: [{project: one.gpr}, {project: two.gpr}]'),
    'tests/t/one.gpr': project('One', 'right'),
    'tests/t/two.gpr': project('Two', 'wrong'),
    ...unit('tests/t/right', 'A', 1),
    ...unit('tests/t/wrong', 'A', 2),
  });
  expect((await workspace.run()).t).toMatchObject({ status: 'FAIL', log: expect.stringMatching(/ASSERT/) });
});

test('a second project gets library objects made with its own switches', async () => {
  const project = (name, switches) =>
    gpr(
      name,
      `for Main use ("test.adb"); for Object_Dir use "${name}";
       package Builder is for Global_Compilation_Switches ("Ada") use ("${switches}"); end Builder;`,
      ['lib'],
    );
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': libraryProject(),
      'lib/src/refuse.adb': 'procedure Refuse is begin pragma Assert (False); end Refuse;',
      'tests/t/test.yaml': 'driver: exec\nruns: [{project: fast.gpr}, {project: checked.gpr}]',
      'tests/t/fast.gpr': project('Fast', '-gnatp'),
      'tests/t/checked.gpr': project('Checked', '-gnata'),
      'tests/t/test.adb': 'with Refuse; procedure Test is begin Refuse; end Test;',
    },
    WITH_LIBRARY,
  );
  expect((await workspace.run()).t).toMatchObject({ status: 'FAIL', log: expect.stringMatching(/ASSERT/) });
});

test.each([
  ['a variable', () => 'external ("TOP")'],
  ['a string', (root) => `"${root}"`],
])('a project whose folders lie under the absolute path in %s is built from the copy', async (_, top) => {
  const workspace = new TestWorkspace(
    { ...unit('lib/src', 'A', 1), ...checks('t', 'A.Value = 1', ['A']) },
    WITH_LIBRARY,
  );
  workspace.env.TOP = workspace.root;
  workspace.write({
    'lib/lib.gpr': gpr(
      'Lib',
      `Top := ${top(workspace.root)}; for Source_Dirs use (Top & "/lib/src"); for Object_Dir use Top & "/build";`,
    ),
  });
  expect([each(await workspace.run(), 'status'), workspace.has('build')]).toEqual([{ t: 'PASS' }, false]);
});

test('a variable is in the key when one source names it and another reads it', async () => {
  const workspace = new TestWorkspace({
    'tests/t/test.yaml': 'driver: exec',
    'tests/t/names.ads': 'package Names is Broken : constant String := "BROKEN"; end Names;',
    'tests/t/test.adb': main('pragma Assert (not Exists (Broken));', ['Ada.Environment_Variables', 'Names']),
  });
  expect((await workspace.run()).t.status).toBe('PASS');
  workspace.env.BROKEN = 'yes';
  expect((await workspace.run()).t.status).toBe('FAIL');
});

test('GPR_TOOL has the value that gprbuild gives it', async () => {
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': gpr('Lib', 'Tool := external ("GPR_TOOL", "none"); for Source_Dirs use (Tool);'),
      ...unit('lib/gprbuild', 'A', 1),
      ...checks('t', 'A.Value = 1', ['A']),
    },
    WITH_LIBRARY,
  );
  expect((await workspace.run()).t.status).toBe('PASS');
});
