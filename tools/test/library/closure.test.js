import { rmSync } from 'node:fs';
import { checks, libraryProject, unit, WITH_LIBRARY } from '../support/ada.js';
import { each, TestWorkspace } from '../support/workspace.js';

const reached = (workspace, name) =>
  Object.keys(workspace.record(name).parts)
    .flatMap((label) => (label.startsWith('library/lib/src/') ? [label.slice(16)] : []))
    .sort();

test('a test depends on exactly the units that it can reach', async () => {
  const naming = 'package Naming is for Body ("Odd") use "strange.txt"; for Spec ("Far") use "far.txt"; end Naming;';
  const prep = 'package Compiler is for Switches ("Ada") use ("-gnateDFAST=True"); end Compiler;';
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': libraryProject(`for Excluded_Source_Files use ("gone.ads"); ${naming} ${prep}`),
      'lib/src/top.ads': 'package Top is end Top;',
      'lib/src/top-child.ads':
        'limited with Lim; private with Priv; package Top.Child is function Value return Integer; end Top.Child;',
      'lib/src/top-child.adb': 'package body Top.Child is function Value return Integer is separate; end Top.Child;',
      'lib/src/top-child-value.adb':
        'with Odd;\n#if FAST then\nwith Fast;\n#else\nwith Slow;\n#end if;\nseparate (Top.Child) function Value return Integer is begin return Odd.Value; end;',
      'lib/src/top-child-sibling.adb': 'procedure Top.Child.Sibling is begin null; end;',
      'lib/src/odd.ads': 'package Odd is function Value return Integer; end Odd;',
      'lib/src/strange.txt': 'package body Odd is function Value return Integer is (7); end Odd;',
      'lib/src/far.txt': 'not Ada',
      'lib/src/gone.ads': 'not Ada',
      'lib/src/unused.ads': 'not Ada',
      ...Object.fromEntries(
        ['Lim', 'Priv', 'Fast', 'Slow'].map((name) => [
          `lib/src/${name.toLowerCase()}.ads`,
          `package ${name} is end ${name};`,
        ]),
      ),
      ...checks('t', 'Top.Child.Value = 7', ['Top.Child']),
    },
    WITH_LIBRARY,
  );
  expect(each(await workspace.run({ only: ['t', 'lib'] }), 'status')).toEqual({ t: 'PASS', lib: 'FAIL' });
  expect(reached(workspace, 't')).toEqual([
    ...['fast.ads', 'lim.ads', 'odd.ads', 'priv.ads', 'slow.ads', 'strange.txt'],
    ...['top-child-value.adb', 'top-child.adb', 'top-child.ads', 'top.ads'],
  ]);
});

test('where a with clause cannot be read, the whole library counts', async () => {
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': libraryProject('package Compiler is for Switches ("Ada") use ("-gnateDWHICH=B"); end Compiler;'),
      ...unit('lib/src', 'A', 'B.Value', ['$WHICH']),
      ...unit('lib/src', 'B', 2),
      ...unit('lib/src', 'C', 3),
      ...checks('t', 'A.Value = 2', ['A']),
    },
    WITH_LIBRARY,
  );
  expect((await workspace.run()).t.status).toBe('PASS');
  expect(reached(workspace, 't')).toContain('c.adb');
});

test('an added body and a deleted unit are noticed', async () => {
  const files = {
    'lib/lib.gpr': libraryProject(),
    'lib/src/a.ads': 'package A is X : Integer := 1; end A;',
    ...checks('t', 'A.X = 1', ['A']),
  };
  const workspace = new TestWorkspace(files, WITH_LIBRARY);
  expect((await workspace.run()).t.status).toBe('PASS');
  workspace.write({ 'lib/src/a.adb': 'package body A is begin X := 2; end A;' });
  expect((await workspace.run()).t.status).toBe('FAIL');
  for (const file of ['a.ads', 'a.adb']) rmSync(workspace.path('lib/src', file));
  expect((await workspace.run()).t.status).toBe('FAIL');
});

test('a source that the compiler finds outside every project counts too', async () => {
  const workspace = new TestWorkspace({
    'hidden/limits.ads': 'package Limits is Most : constant := 1; end Limits;',
    ...checks('t', 'Limits.Most = 1', ['Limits']),
  });
  workspace.env.ADA_INCLUDE_PATH = workspace.env.ADA_OBJECTS_PATH = workspace.path('hidden');
  await workspace.start('gcc', ['-c', 'limits.ads'], { cwd: workspace.path('hidden') });
  await workspace.start('chmod', ['a-w', 'hidden/limits.ali']);
  expect((await workspace.run()).t.status).toBe('PASS');
  workspace.edit('hidden/limits.ads', ':= 1', ':= 2');
  expect((await workspace.run()).t.status).toBe('FAIL');
});
