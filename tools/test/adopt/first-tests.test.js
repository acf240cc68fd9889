import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { parse } from 'yaml';
import { crateGpr, manifest, pin, useAlire } from '../support/alire.js';
import { gpr, libraryGpr, program, valuePackage } from '../support/projects.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';
import { traitsOf } from '#src/adopt/program-traits.js';
import { testPragmasIn } from '#src/alire/test-list.js';
import { inputOf } from '#src/files/input-file.js';

const LIBRARY = { 'l.gpr': libraryGpr('L'), 'src/p.ads': valuePackage('P', '7') };

async function adopted(files, prepare = () => undefined) {
  const workspace = new TestWorkspace(files, null);
  prepare(workspace);
  const { exitCode, all } = await workspace.command('nx-ada', ['init']);
  expect({ exitCode, all }).toMatchObject({ exitCode: 0 });
  const leftOut = all.match(/(?<=^Left out ).*/gm) ?? [];
  return { workspace, leftOut, libraries: Object.keys(JSON.parse(workspace.read('workspace.json')).libraries) };
}

test('each program of "alr test" is a test, with assertions on, and so is one that comes later', async () => {
  const check = (name, statements, pragma = '') => ({
    [`tests/src/${name.toLowerCase()}.adb`]: pragma + program(name, statements, ['P']),
  });
  const { workspace, libraries, leftOut } = await adopted(
    {
      'alire.toml': manifest('lib', "[test]\nrunner = 'alire'"),
      'lib.gpr': crateGpr(
        'lib',
        'case Lib_Config.Build_Profile is when others => for Source_Dirs use ("src"); end case;',
      ),
      'src/p.ads': valuePackage('P', '7'),
      'tests/alire.toml': `name = "checks"\ndescription = ""\nversion = "0.0.0"\n${pin('lib', '..')}`,
      'tests/checks.gpr': `with "config/checks_list_config.gpr";\n${crateGpr('checks', 'for Main use Checks_List_Config.Test_Files;')}`,
      ...check('Right', `Put_Line ("Any output."); pragma Assert (P.Value = 7 and Wide_String'("é")'Length = 1);`),
      ...check('Wrong', 'pragma Assert (P.Value = 8);'),
      ...check('Refused', 'raise Program_Error;', 'pragma Alire_Test (Should_Fail);\n'),
      ...check('Helper', 'raise Program_Error;', 'pragma Alire_Test (Auxiliary_File, True);\n'),
    },
    useAlire,
  );
  expect([libraries, leftOut]).toEqual([['lib'], []]);
  expect(each(await workspace.run(), 'status')).toEqual({
    alr__checks__right: 'PASS',
    alr__checks__wrong: 'FAIL',
    alr__checks__refused: 'PASS',
  });
  workspace.write(check('Later', 'null;'));
  expect(Object.keys((await workspace.plan()).tickets)).toContain('nx-tests/alr/checks/later');
});

test('folders of programs, and of inputs with expected outputs, run against the baselines where they are', async () => {
  const { workspace, leftOut } = await adopted({
    ...LIBRARY,
    'echo.gpr': gpr('Echo', 'for Source_Dirs use ("app"); for Object_Dir use "app/obj"; for Main use ("echo.adb");'),
    'app/echo.adb': program('Echo', 'Put_Line (Get_Line);'),
    'testsuite/api/value/test.yaml': 'driver: build-and-run',
    'testsuite/api/value/main.adb': program('Main', "Put_Line (P.Value'Image);", ['P']),
    'testsuite/api/value/test.out': ' 7\n',
    'testsuite/echo/a/input.txt': 'A\n',
    'testsuite/echo/a/test.out': 'A\n',
    'testsuite/echo/b/input.txt': 'B\n',
    'testsuite/echo/b/test.out': 'not B\n',
    'testsuite/json/one/test.yaml': 'driver: json\nerror: yes',
    'testsuite/json/one/in.json': '{',
    'testsuite/json/two/test.yaml': 'driver: json',
    'testsuite/json/two/in.json': '{}',
    'testsuite/run-tests.py': '',
  });
  expect(leftOut).toEqual([
    expect.stringMatching(
      /^2 test folders under testsuite\/json: .*"json".*cases: (\.\.\/){3}testsuite\/json\/\*\*\/in.json/,
    ),
    expect.stringMatching(/^testsuite\/run-tests.py: it is a script/),
  ]);
  expect(each(await workspace.run(), 'status')).toEqual({
    'cases__testsuite-api-main__value': 'PASS',
    'cases__testsuite-echo-input__a': 'PASS',
    'cases__testsuite-echo-input__b': 'FAIL',
  });
  workspace.write({ 'testsuite/echo/b/test.out': 'B\n' });
  rmSync(workspace.path('testsuite/api'), { recursive: true });
  const results = await workspace.run();
  expect(ranAfresh(results).map((name) => results[name].status)).toEqual(['ERROR', 'PASS']);
});

test('it takes no proof or test project for a library, and says why a project or a main has no test', async () => {
  const { workspace, libraries, leftOut } = await adopted({
    ...LIBRARY,
    'src/q.ads': valuePackage('Q', '1', [], 'with SPARK_Mode'),
    'all.gpr': 'aggregate project All_Of is for Project_Files use ("l.gpr"); end All_Of;',
    'proof/proof.gpr': gpr('Proof', 'for Source_Dirs use (".", "../src");'),
    'test/support/support.gpr': gpr('Support', ''),
    'test/support/s.ads': valuePackage('S', '1'),
    'test/unit.gpr': gpr('Unit', 'for Main use ("harness.adb", "gone.adb", "serve.adb");', [
      'aunit',
      'support/support',
    ]),
    '.gitmodules': '[submodule "v"]\r\n\tpath = test/vendor\r\n',
    'test/with_c.gpr': gpr('With_C', 'for Source_Dirs use ("c", "vendor/src"); for Main use ("c.adb");'),
    'test/c/c.adb': program('C', 'null;'),
    'test/harness.adb': program('Harness', 'null;', ['AUnit.Run']),
    'test/serve.adb': program('Serve', 'loop delay 1.0; end loop;'),
  });
  expect(libraries).toEqual(['l']);
  expect(parse(workspace.read('tests/run/harness/test.yaml'))).toMatchObject({ driver: 'aunit', assertions: true });
  expect(parse(workspace.read('tests/proof/proof/test.yaml')).project).toBe('../../../proof/proof.gpr');
  expect([workspace.has('tests/proof/l'), workspace.has('tests/cases')]).toEqual([false, false]);
  expect(leftOut.map((line) => line.split('. ')[0])).toEqual([
    'all.gpr: it only aggregates other projects',
    'test/with_c.gpr: it needs the submodule test/vendor, which is empty',
    'gone.adb of test/unit.gpr: the project has no such source',
    'serve.adb of test/unit.gpr: it never ends',
  ]);
});

test.each([
  ['Ada.Command_Line.Set_Exit_Status (1); Put_Line ("FAILED");', { judgesItself: true }],
  ['pragma Assert (X); Put_Line ("Done");', { judgesItself: true }],
  ['pragma Assert (X); Put_Line ("Check " & N & " failed");', { judgesItself: false }],
  ['Put_Line ("raise Oops; Get_Line;"); -- Set_Exit_Status', { judgesItself: false, readsInput: false }],
  ['Put_Line (Get_Line (File));', { readsInput: false, takesArguments: false }],
  ['Put_Line (Argument (1) & Get_Line);', { readsInput: true, takesArguments: true }],
  ['if Argument_Count /= 2 then Put_Line ("Usage: a b"); return; end if;', { needsArguments: true }],
  ['if Argument_Count = 0 then Run_All; else Put_Line ("Usage: " & Argument (1)); end if;', { needsArguments: false }],
  ['for I in 1 .. 2 loop null; end loop;', { neverEnds: false }],
  ['loop exit when Done; end loop;', { neverEnds: false }],
])('the traits of a main that does %s', (statements, traits) => {
  expect(traitsOf('/', inputOf(program('Main', `${statements}\n`)), 'main', [])).toMatchObject(traits);
});

test('a pragma Alire_Test is read in any case and layout, and never from a comment or a string', () => {
  const gap = fc.constantFrom(' ', '\r\n', '\t', ' -- pragma Alire_Test (Should_Fail);\n');
  const form = fc.constantFrom(',', '=>');
  fc.assert(
    fc.property(gap, form, fc.nat(), (space, separator, seconds) => {
      const words = ['PRAGMA', 'alire_Test', '(', 'TimeOut', separator, seconds, ')', ';'];
      const source = `${words.join(space)} X : String := "pragma Alire_Test (Should_Fail)";`;
      expect([...testPragmasIn(source)]).toEqual([['timeout', String(seconds)]]);
    }),
    { seed: 1 },
  );
});
