import { readdirSync } from 'node:fs';
import { checks, libraryProject, unit, WITH_LIBRARY } from '../support/ada.js';
import { gpr } from '../support/projects.js';
import { useRecordedGnatprove, wrapped } from '../support/stand-ins.js';
import { each, TestWorkspace } from '../support/workspace.js';

const ASSERTS = 'package Compiler is for Default_Switches ("Ada") use ("-gnata"); end Compiler;';
const client = (declarations = ASSERTS, imports = ['lib']) =>
  gpr('Test', `for Main use ("test.adb"); for Object_Dir use "obj"; ${declarations}`, imports);
const statuses = async (workspace, only) => each(await workspace.run({ only }), 'status');

/** The names of the tests whose key is changed by `change`. */
async function keysChangedBy(workspace, change) {
  const keys = async () => Object.values((await workspace.plan()).tickets).map(({ test }) => [test.name, test.key]);
  const before = new Map(await keys());
  change();
  return (await keys()).flatMap(([name, key]) => (before.get(name) === key ? [] : name));
}

test('sources are found where gprbuild finds them', async () => {
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': gpr(
        'Lib',
        `for Source_Dirs use (external ("EMPTY", "default"), "first", "later/**");
         for Excluded_Source_Dirs use ("later/old", "spare"); for Ignore_Source_Sub_Dirs use ("tmp*");
         Host := Project'Target;
         case Host is
            when "" | "arm-eabi" => null;
            when others => for Source_Dirs use Project'Source_Dirs & "native";
         end case;
         package Compiler is for Switches ("one.adb") use ("-gnatep=../prep.txt", "-gnatec=../lib.adc"); end Compiler;
         for Object_Dir use "obj";`,
      ),
      ...unit('lib/default', 'One', '$N'),
      'lib/prep.txt': '* "symbols.txt"\n',
      'lib/default/symbols.txt': 'N := 1\n',
      'lib/lib.adc': 'pragma Ada_2012;\n',
      ...unit('lib/native', 'Two', 2),
      ...unit('lib/first', 'A', 3),
      ...unit('lib/later', 'A', 0),
      'lib/later/a~b.ads': 'package A.B is Four : constant := 4; end A.B;',
      ...Object.fromEntries(['later/old', 'later/tmp1/deep', 'spare'].map((folder) => [`lib/${folder}/a~b.ads`, ''])),
      ...checks('t', 'One.Value + Two.Value + A.Value + A.B.Four = 10', ['One', 'Two', 'A.B']),
    },
    WITH_LIBRARY,
  );
  workspace.env.EMPTY = '';
  expect(await statuses(workspace)).toEqual({ t: 'PASS' });
  const read = Object.keys(workspace.record('t').parts).filter((label) => /\/(later|spare)\/|\.txt$/.test(label));
  expect(read.sort()).toEqual(
    ['default/symbols.txt', 'later/a~b.ads', 'prep.txt'].map((path) => `library/lib/${path}`),
  );
});

test('what only a pattern or an aggregate leads to is built too', async () => {
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': libraryProject(),
      'lib/src/plugin_one.ads': 'package Plugin_One is pragma Elaborate_Body; end Plugin_One;',
      'lib/src/plugin_one.adb': 'package body Plugin_One is begin raise Program_Error; end Plugin_One;',
      ...checks('roots', 'True', [], 'assertions: false'),
      'tests/roots/test.gpr': client('for Roots ("test.adb") use ("plugin_*");'),
      'all/whole.gpr': gpr(
        'Whole',
        `for Project_Files use ("parts/**/*.gpr"); for Project_Path use ("far"); for External ("Kind") use "chosen";`,
        [],
        'aggregate',
      ),
      'all/far/far.gpr': gpr('Far', '', [], 'abstract'),
      'all/parts/x/x.gpr': gpr('X', 'for Source_Dirs use (external ("Kind", "."));', ['far']),
      'all/parts/x/fine.ads': 'package Fine is end Fine;',
      'all/parts/x/chosen/broken.ads': 'package Broken is X : Nothing; end Broken;',
    },
    { libraries: { ...WITH_LIBRARY.libraries, all: { project: 'all/whole.gpr' } } },
  );
  expect(await workspace.run({ only: ['roots', 'all'] })).toMatchObject({
    roots: { status: 'FAIL', log: expect.stringContaining('PROGRAM_ERROR') },
    all: { status: 'FAIL', log: expect.stringContaining('"Nothing" is undefined') },
  });
});

test('objects are not shared between switches that were copied as a whole array', async () => {
  const files = {
    'lib/lib.gpr': libraryProject(),
    'lib/src/refuse.adb': 'procedure Refuse is begin pragma Assert (False); end;',
  };
  for (const [name, option] of Object.entries({ fast: '-gnatp', checked: '-gnata' })) {
    const builder = (value) => `package Builder is for Global_Compilation_Switches ${value}; end Builder;`;
    files[`tests/${name}/test.yaml`] = 'driver: exec';
    files[`tests/${name}/test.adb`] = 'with Refuse; procedure Test is begin Refuse; end Test;';
    files[`tests/${name}/common.gpr`] = gpr('Common', builder(`("Ada") use ("${option}")`), [], 'abstract');
    files[`tests/${name}/test.gpr`] = client(builder("use Common.Builder'Global_Compilation_Switches"), [
      'lib',
      'common',
    ]);
  }
  const workspace = new TestWorkspace(files, WITH_LIBRARY);
  expect([await statuses(workspace, ['fast']), await statuses(workspace, ['checked'])]).toEqual([
    { fast: 'PASS' },
    { checked: 'FAIL' },
  ]);
});

test('the library under test wins over an installed copy of it', async () => {
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': libraryProject(),
      ...unit('lib/src', 'A', 2),
      ...checks('t', 'A.Value = 1', ['A']),
      'tests/t/test.gpr': client(ASSERTS, ['other', 'lib']),
      '../installed/other.gpr': gpr('Other', 'for Externally_Built use "True"; for Source_Files use ();'),
      '../installed/lib.gpr': libraryProject(),
      ...unit('../installed/src', 'A', 1),
    },
    WITH_LIBRARY,
  );
  workspace.env.GPR_PROJECT_PATH = workspace.path('../installed');
  expect((await workspace.run()).t).toMatchObject({ status: 'FAIL', log: expect.stringMatching(/ASSERT/) });
});

test('no way of writing a path makes a build write among the files of the user', async () => {
  const workspace = new TestWorkspace();
  const withLibrary = (name, declarations, yaml = '') => ({
    ...checks(name, 'A.Value = 1', ['A'], yaml),
    [`tests/${name}/test.gpr`]: client(ASSERTS, [name]),
    [`libs/${name}.gpr`]: gpr(name, declarations),
  });
  workspace.write({
    ...unit('libs/src', 'A', 1),
    'libs/more/empty.txt': '',
    ...withLibrary('listed', 'for Source_Dirs use external_as_list ("DIRS", ":"); for Object_Dir use "obj";'),
    ...withLibrary(
      'joined',
      `for Source_Dirs use ("src"); for Object_Dir use "/" & "${workspace.path('libs/obj').slice(1)}";`,
    ),
    ...checks('upward', 'True'),
    'tests/upward/test.gpr': client('for Exec_Dir use external ("UP");', []),
    'tests/upward/test.yaml': 'driver: exec\nmain: test.adb\nassertions: false\nscenario: {UP: ../../bin}',
    'path.txt': `-- The folders of projects\n${workspace.path('libs')}\n`,
  });
  workspace.env.GPR_PROJECT_PATH_FILE = workspace.path('path.txt');
  workspace.env.DIRS = `${workspace.path('libs/more')}:${workspace.path('libs/src/**')}`;
  const results = await workspace.run();
  expect(each(results, 'status')).toEqual({ listed: 'PASS', joined: 'ERROR', upward: 'PASS' });
  expect(results.joined.message).toContain(`joined.gpr would have the tools write to ${workspace.path('libs/obj')}`);
  expect(readdirSync(workspace.path('libs'))).toEqual(['joined.gpr', 'listed.gpr', 'more', 'src']);
});

test('a header that the tools find by themselves counts, and a project that they find gives an ERROR', async () => {
  const workspace = new TestWorkspace({
    ...checks('header', 'True'),
    'tests/header/test.gpr': client(`for Languages use ("Ada", "C"); ${ASSERTS}`, []),
    'tests/header/one.c': '#include <one.h>\nint one = ONE;\n',
    'include/one.h': '#define ONE 1\n',
    ...checks('project', 'True'),
    'tests/project/test.gpr': client('', ['unseen']),
    'include/unseen.gpr': gpr('Unseen', '', [], 'abstract'),
  });
  workspace.env.CPATH = workspace.path('include');
  workspace.addTools({ gprbuild: wrapped('gprbuild', `export GPR_PROJECT_PATH='${workspace.path('include')}'`) });
  expect(each(await workspace.run(), 'message')).toEqual({
    header: '',
    project: expect.stringContaining('The tools found unseen.gpr'),
  });
  workspace.write({ 'include/one.h': '#error changed\n' });
  expect((await workspace.run()).header.status).toBe('FAIL');
});

test('a key covers what a switch, a driver, a run-time library or a variable leads to', async () => {
  const workspace = new TestWorkspace();
  const compiler = (attribute) => `package Compiler is for ${attribute}; end Compiler;`;
  const cases = {
    include: ['inc/x.h', compiler(`Switches ("C") use ("-isystem", "${workspace.path('inc')}")`)],
    script: ['x.ld', `package Linker is for Switches ("Ada") use ("-Wl,-T,${workspace.path('x.ld')}"); end Linker;`],
    driver: ['cc', compiler(`Driver ("C") use "${workspace.path('cc')}"`)],
    runtime: ['../rts/adalib/libgnat.a', `for Runtime ("Ada") use "${workspace.path('../rts')}";`],
  };
  for (const [name, [file, declarations]] of Object.entries(cases))
    workspace.write({
      ...checks(name, 'True'),
      [`tests/${name}/test.gpr`]: client(declarations, []),
      [file]: '#!/bin/sh\n',
    });
  const edit =
    (...files) =>
    () =>
      files.forEach((file) => workspace.write({ [file]: '#!/bin/sh\n# Edited\n' }));
  const names = Object.keys(cases).sort();
  expect(await keysChangedBy(workspace, edit(...Object.values(cases).map(([file]) => file)))).toEqual(names);
  workspace.env.GPR_CONFIG = workspace.env.WHY3LOADPATH = workspace.path('shared');
  for (const file of ['shared/default.cgpr', 'shared/theories/lemmas.mlw'])
    expect(await keysChangedBy(workspace, edit(file))).toEqual(names);
});

test("a test's own default.cgpr configures its build", async () => {
  const workspace = new TestWorkspace({ ...checks('t', 'False'), 'tests/t/test.gpr': client('', []) });
  await workspace.start('gprconfig', ['--batch', '-q', '--config=Ada', '-o', 'tests/t/default.cgpr']);
  workspace.edit('tests/t/default.cgpr', '"-gnatA"', '"-gnatA", "-gnata"');
  expect((await workspace.run()).t).toMatchObject({ status: 'FAIL', log: expect.stringMatching(/ASSERT/) });
});

test('a build test stages what gnatprove reads and what gprbuild reads', async () => {
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': gpr('Lib', 'for Source_Dirs use (external ("GPR_TOOL"));'),
      ...unit('lib/gprbuild', 'A', 1),
      ...unit('lib/gnatprove', 'A', 2),
      ...checks('t', 'A.Value = 1', ['A']),
      'tests/t/test.yaml': 'driver: build',
    },
    WITH_LIBRARY,
  );
  useRecordedGnatprove(workspace, 14);
  for (const tool of ['gprbuild', 'gnatprove'])
    expect(await keysChangedBy(workspace, () => workspace.write(unit(`lib/${tool}`, 'A', 3)))).toContain('t');
});
