import { checks, libraryProject, WITH_LIBRARY } from '../support/ada.js';
import { testWithTool } from '../support/conditions.js';
import { tempFolder } from '../support/folders.js';
import { gpr, libraryGpr, program } from '../support/projects.js';
import { TestWorkspace } from '../support/workspace.js';
import { measure, report } from './support.js';

const withGnatcov = testWithTool('gnatcov');
// One store saves setting up the runtime again.
const base = tempFolder();

const switches = (...all) =>
  `package Compiler is for Default_Switches ("Ada") use ("${all.join('", "')}"); end Compiler;`;
const gateSpec = (name = 'Gate') =>
  `package ${name} is\n   function Open (A, B : Boolean) return Boolean;\nend ${name};\n`;
const gateBody = (operator = 'and then', name = 'Gate') => `package body ${name} is
   function Open (A, B : Boolean) return Boolean is
   begin
      return A ${operator} B;
   end Open;
end ${name};
`;
const gate = (folder, name = 'Gate') => ({
  [`${folder}/${name.toLowerCase()}.ads`]: gateSpec(name),
  [`${folder}/${name.toLowerCase()}.adb`]: gateBody('and then', name),
});
const opens = (test, inputs, yaml) => checks(test, `Gate.Open (${inputs}) in Boolean`, ['Gate'], yaml);
/** gnatcov can instrument its function only in Ada 2022. */
const shapes = (name = 'Shapes') => `package ${name} is
   type Square is tagged record Side : Positive; end record;
   function Unit return Square is (Side => 1);
end ${name};
`;

/** Measures every test, and gives each file's figures as `covered/total`, with `?` for each that is undetermined. */
async function figuresOf(files, level = 'stmt', config = WITH_LIBRARY) {
  const workspace = Object.assign(new TestWorkspace(files, config), { base });
  const { results, folder } = await measure(workspace, { backEnd: 'gnatcov', level });
  expect(Object.values(results).flatMap(({ status, log }) => (status === 'PASS' ? [] : log))).toEqual([]);
  const { summary, lines, problems } = await report(workspace, [folder]);
  expect(problems).toEqual([]);
  const show = ({ covered, total, undetermined }) => `${covered}/${total}${'?'.repeat(undetermined)}`;
  const figures = Object.entries(summary.files).map(([path, all]) => [path, Object.values(all).map(show).join(' ')]);
  return { figures: Object.fromEntries(figures), lines, workspace };
}

withGnatcov('a unit that no test reaches is missed, but for its declarations that have no code', async () => {
  const { figures } = await figuresOf({
    'lib/lib.gpr': libraryProject(),
    ...gate('lib/src'),
    ...gate('lib/src', 'Door'),
    'lib/src/limits.ads': 'package Limits with Pure is\n   type Level is range 1 .. 10;\nend Limits;\n',
    ...opens('t', 'True, True'),
  });
  expect(figures).toEqual({ 'lib/src/gate.adb': '1/1', 'lib/src/door.adb': '0/1' });
});

withGnatcov('listing a library neither links nor elaborates it', async () => {
  const { figures } = await figuresOf({
    'lib/lib.gpr': libraryGpr('Lib'),
    ...gate('lib/src'),
    'lib/src/host.ads':
      'package Host is\n   function Ask return Integer with Import;\n   Answer : Integer := Ask;\nend Host;\n',
    ...opens('t', 'True, True'),
  });
  expect(figures).toEqual({ 'lib/src/gate.adb': '1/1', 'lib/src/host.ads': '0/1' });
});

withGnatcov('each project is instrumented in its own Ada, whatever that of its client', async () => {
  const layout = 'for Source_Dirs use ("src"); for Object_Dir use "obj";';
  const { figures, lines, workspace } = await figuresOf(
    {
      'new/newer.gpr': gpr('Newer', layout + switches('-gnat2022')),
      'new/src/shapes.ads': shapes(),
      'lib/lib.gpr': libraryProject(),
      'lib/src/forms.ads': shapes('Forms'),
      'old/older.gpr': gpr('Older', layout + switches('-gnat95')),
      ...gate('old/src'),
      'tests/t/test.yaml': 'driver: exec',
      'tests/t/test.gpr': gpr('Test', 'for Main use ("test.adb"); for Object_Dir use "obj";', [
        'newer',
        'lib',
        'older',
      ]),
      'tests/t/test.adb': program(
        'Test',
        'if Gate.Open (Shapes.Unit.Side = 2, Forms.Unit.Side = 1) then New_Line; end if;',
        ['Shapes', 'Forms', 'Gate'],
      ),
    },
    'stmt+mcdc',
    {
      libraries: {
        ...WITH_LIBRARY.libraries,
        newer: { project: 'new/newer.gpr' },
        older: { project: 'old/older.gpr' },
      },
    },
  );
  expect(figures).toEqual({
    'new/src/shapes.ads': '2/2 0/0 0/0',
    'lib/src/forms.ads': '1/2? 0/0 0/0',
    'old/src/gate.adb': '1/1 0/1 0/2',
  });
  expect(lines.join('\n')).toContain('1/2 (1 not instrumented)');
  expect(workspace.read('sparklib-report/lib/src/forms.ads.html')).toMatch(
    /id="L3".*"undetermined".*was not instrumented/,
  );
});

withGnatcov("a client's global switches make no second version of a library", async () => {
  const global = 'package Builder is for Global_Compilation_Switches ("Ada") use ("-gnat2022", "-gnata"); end Builder;';
  const { figures } = await figuresOf(
    {
      'lib/lib.gpr': libraryProject(),
      'lib/src/gate.ads': gateSpec().replace('Boolean;', 'Boolean is (A and then B);'),
      ...opens('a', 'True, True'),
      ...opens('b', 'True, False'),
      'tests/b/test.gpr': gpr('Test', `for Main use ("test.adb"); for Object_Dir use "obj"; ${global}`, ['lib']),
    },
    'stmt+mcdc',
  );
  expect(figures).toEqual({ 'lib/src/gate.ads': '1/1 1/1 1/2' });
});

withGnatcov('a project with several mains, and listed and renamed sources, is measured', async () => {
  const runs = (main) => `driver: exec\nruns: [{project: ../../lib/lib.gpr, main: ${main}.bod}]`;
  const { figures } = await figuresOf(
    {
      'lib/lib.gpr': libraryProject(`
        for Main use ("yes.bod", "no.bod");
        for Source_Files use ("yes.bod", "no.bod", "gate.spc", "portal.txt", "door.spc", "door.bod");
        package Naming is
           for Spec_Suffix ("Ada") use ".spc"; for Body_Suffix ("Ada") use ".bod"; for Dot_Replacement use "__";
           for Body ("Gate") use "portal.txt";
        end Naming;`),
      'lib/src/gate.spc': gateSpec(),
      'lib/src/portal.txt': gateBody(),
      'lib/src/door.spc': gateSpec('Door'),
      'lib/src/door.bod': gateBody('and then', 'Door'),
      'lib/src/yes.bod': program('Yes', 'if not Gate.Open (True, True) then New_Line; end if;', ['Gate']),
      'lib/src/no.bod': program('No', 'if Gate.Open (True, False) then New_Line; end if;', ['Gate']),
      'tests/yes/test.yaml': runs('yes'),
      'tests/no/test.yaml': runs('no'),
    },
    'stmt+mcdc',
  );
  expect(figures).toEqual({
    'lib/src/portal.txt': '1/1 1/1 1/2',
    'lib/src/door.bod': '0/1 0/1 0/2',
    'lib/src/yes.bod': '1/2 0/1 0/1',
    'lib/src/no.bod': '1/2 0/1 0/1',
  });
});

withGnatcov('each body that a scenario selects has the pairs of its own tests', async () => {
  const other = 'scenario: {KIND: other}';
  const { figures } = await figuresOf(
    {
      'lib/lib.gpr': gpr('Lib', 'for Source_Dirs use ("src", external ("KIND", "usual")); for Object_Dir use "obj";'),
      'lib/src/gate.ads': gateSpec(),
      // With the same text, gnatcov would take the trace of one for the other.
      'lib/usual/gate.adb': gateBody(),
      'lib/other/gate.adb': gateBody(),
      ...opens('a', 'True, True'),
      ...opens('b', 'True, False'),
      ...opens('c', 'True, True', other),
      ...opens('d', 'True, False', other),
      ...opens('e', 'False, True', other),
    },
    'stmt+mcdc',
  );
  expect(figures).toEqual({ 'lib/usual/gate.adb': '1/1 1/1 1/2', 'lib/other/gate.adb': '1/1 1/1 2/2' });
});

withGnatcov('the builds of one test are paired, each with its own sources', async () => {
  const extension =
    'project Own extends "../../lib/lib.gpr" is for Source_Dirs use ("own"); for Object_Dir use "o"; end Own;';
  const client = (name, imported, inputs) => ({
    [`tests/t/${name}.gpr`]: gpr(name, `for Main use ("${name}.adb"); for Source_Files use ("${name}.adb");`, [
      imported,
    ]),
    [`tests/t/${name}.adb`]: program(name, `if Gate.Open (${inputs}) then null; end if;`, ['Gate']),
  });
  const { figures } = await figuresOf(
    {
      'lib/lib.gpr': libraryProject(),
      ...gate('lib/src'),
      'tests/t/test.yaml': `driver: exec\nruns: [${['one', 'two', 'three'].map((name) => `{project: ${name}.gpr}`)}]`,
      ...client('one', 'lib', 'True, True'),
      // It replaces the only unit, so it has nothing to measure.
      ...client('two', 'own', 'True, False'),
      'tests/t/own.gpr': extension,
      'tests/t/own/gate.adb': gateBody('or else'),
      ...client('three', 'lib', 'False, True'),
    },
    'stmt+mcdc',
  );
  expect(figures).toEqual({ 'lib/src/gate.adb': '1/1 1/1 1/2' });
});

withGnatcov('a test that reaches only units which the project excludes from coverage passes', async () => {
  const { figures } = await figuresOf({
    'lib/lib.gpr': libraryProject('package Coverage is for Excluded_Units use ("Door"); end Coverage;'),
    ...gate('lib/src'),
    ...gate('lib/src', 'Door'),
    ...opens('gate', 'True, True'),
    ...checks('door', 'Door.Open (True, True)', ['Door']),
  });
  expect(figures).toEqual({ 'lib/src/gate.adb': '1/1' });
});

withGnatcov('libraries whose projects and files have the same names are kept apart', async () => {
  const { figures } = await figuresOf(
    {
      ...{
        'left/lib.gpr': libraryProject(),
        ...gate('left/src'),
        'right/lib.gpr': libraryProject(),
        ...gate('right/src'),
      },
      ...opens('t', 'True, True'),
      'tests/t/test.gpr': gpr('Test', `for Main use ("test.adb"); for Object_Dir use "obj"; ${switches('-gnata')}`, [
        '../../right/lib.gpr',
      ]),
    },
    'stmt',
    { libraries: { left: { project: 'left/lib.gpr' }, right: { project: 'right/lib.gpr' } } },
  );
  expect(figures).toEqual({ 'left/src/gate.adb': '0/1', 'right/src/gate.adb': '1/1' });
});

withGnatcov('a source that a preprocessor varies is merged variant by variant', async () => {
  const choice =
    'package Compiler is for Switches ("Ada") use ("-gnateDEither=" & external ("EITHER", "False")); end Compiler;';
  const branches = '#if Either then\n      return A or else B;\n#else\n      return A and then B;\n#end if;';
  const either = 'scenario: {EITHER: "True"}';
  const { figures } = await figuresOf(
    {
      'lib/lib.gpr': libraryProject(choice),
      'lib/src/gate.ads': gateSpec(),
      'lib/src/gate.adb': gateBody().replace(/ +return A.*/, branches),
      ...opens('a', 'True, True'),
      ...opens('b', 'True, False'),
      ...opens('c', 'False, False', either),
      ...opens('d', 'True, False', either),
    },
    'stmt+mcdc',
  );
  expect(figures).toEqual({ 'lib/src/gate.adb': '2/2 2/2 2/4' });
});

withGnatcov('a library with C, a subunit and an imported project is measured whole', async () => {
  const { figures } = await figuresOf(
    {
      'lib/lib.gpr': libraryGpr('Lib', 'for Languages use ("Ada", "C"); for Library_Interface use ("Gate");', [
        '../base/base.gpr',
      ]),
      'lib/src/one.c': 'int one (void) { return 1; }\n',
      'lib/src/gate.ads': gateSpec(),
      'lib/src/gate.adb':
        'package body Gate is\n   function Open (A, B : Boolean) return Boolean is separate;\nend Gate;\n',
      'lib/src/gate-open.adb':
        'separate (Gate)\nfunction Open (A, B : Boolean) return Boolean is\nbegin\n   return A and then B;\nend Open;\n',
      'base/base.gpr': libraryGpr('Base'),
      ...gate('base/src', 'Door'),
      ...opens('a', 'True, True'),
      ...opens('b', 'True, False'),
    },
    'stmt+mcdc',
  );
  expect(figures).toMatchObject({ 'lib/src/gate-open.adb': '1/1 1/1 1/2', 'base/src/door.adb': '0/1 0/1 0/2' });
});

withGnatcov('an aggregate library is measured', async () => {
  const members =
    'for Project_Files use ("../base/base.gpr"); for Library_Name use "whole"; for Library_Dir use "lib";';
  const { figures } = await figuresOf({
    'lib/lib.gpr': gpr('Lib', members, [], 'aggregate library'),
    'base/base.gpr': gpr('Base', 'for Source_Dirs use ("src"); for Object_Dir use "obj";'),
    ...gate('base/src'),
    ...gate('base/src', 'Door'),
    ...opens('t', 'True, True'),
  });
  expect(figures).toEqual({ 'base/src/gate.adb': '1/1', 'base/src/door.adb': '0/1' });
});

withGnatcov("the switches of a library's own Coverage package hold for the units that no test reaches", async () => {
  const { figures } = await figuresOf({
    'lib/lib.gpr': libraryProject(`for Main use ("run.adb");
      package Builder is for Executable ("run.adb") use "go"; end Builder;
      package Coverage is for Switches ("instrument") use ("--ignore-source-files=door*"); end Coverage;`),
    ...gate('lib/src'),
    ...gate('lib/src', 'Door'),
    'lib/src/run.adb': program('Run', 'if Gate.Open (True, True) then null; end if;', ['Gate']),
    'tests/t/test.yaml': 'driver: exec\nproject: ../../lib/lib.gpr',
  });
  expect(figures).toEqual({ 'lib/src/gate.adb': '1/1', 'lib/src/run.adb': '2/2' });
});
