import { main } from '../support/ada.js';
import { gpr, libraryGpr, program, valuePackage } from '../support/projects.js';
import { each, TestWorkspace } from '../support/workspace.js';

test('assertions can be turned on, and a test whose checks are compiled out does not pass in silence', async () => {
  const check = (name, file, yaml = '') => ({
    [`tests/${name}/test.yaml`]: `driver: exec\nproject: ../../checks/checks.gpr\nmain: ${file}\n${yaml}`,
  });
  const workspace = new TestWorkspace({
    'lib/lib.gpr': gpr('Lib'),
    'lib/p.ads': "package P is function One return Integer is (2) with Post => One'Result = 1; end P;",
    'checks/checks.gpr': gpr('Checks', 'for Object_Dir use "obj";', ['../lib/lib.gpr']),
    'checks/asserts.adb': program('Asserts', 'pragma Assert (P.One = 1);', ['P']),
    'checks/raises.adb': program('Raises', 'if P.One = 0 then raise Program_Error; end if;', ['P']),
    'checks/ignores.adb': `pragma Assertion_Policy (Ignore);\n${program('Ignores', 'pragma Assert (False);')}`,
    'checks/insists.adb': `pragma Assertion_Policy (Check);\n${program('Insists', 'pragma Assert (True);')}`,
    ...check('off', 'asserts.adb'),
    ...check('meant', 'asserts.adb', 'assertions: false'),
    ...check('partly', 'raises.adb'),
    ...check('library', 'raises.adb', 'assertions: true'),
    ...check('ignored', 'ignores.adb', 'assertions: true'),
    ...check('insisted', 'insists.adb'),
    'tests/generated/test.yaml': 'driver: exec\nassertions: false',
    'tests/generated/test.adb': main('pragma Assert (False);'),
  });
  const results = await workspace.run();
  expect(each(results, 'status')).toEqual({
    off: 'ERROR',
    meant: 'PASS',
    partly: 'PASS',
    library: 'FAIL',
    ignored: 'ERROR',
    insisted: 'PASS',
    generated: 'PASS',
  });
  expect(results.off.message).toMatch(/assertions of asserts.adb, are compiled out. Set "assertions: true"/);
  expect(results.ignored.message).toContain('Make their policy Check');
  expect(results.library.log).toContain('failed postcondition');
  expect(Object.keys(results).filter((name) => results[name].notes.length > 0)).toEqual(['partly']);
});

test('a task that dies of an exception fails the test, and one that handles it does not', async () => {
  const worker = (name, handler) => ({
    [`tests/${name}/test.yaml`]: 'driver: exec',
    [`tests/${name}/test.adb`]: `procedure Test is
      task Worker;
      task body Worker is begin raise Program_Error with "lost"; ${handler} end Worker;
    begin null; end Test;`,
  });
  const workspace = new TestWorkspace({
    ...worker('dies', ''),
    ...worker('copes', 'exception when others => null;'),
    ...worker('shared', ''),
    'tests/shared/test.gpr': gpr('Test', 'for Main use ("test.adb");', ['../../lib/lib.gpr']),
    'lib/lib.gpr': libraryGpr('Lib', 'for Library_Kind use "dynamic";'),
    'lib/src/p.ads': valuePackage('P', '1'),
  });
  expect(each(await workspace.run(), 'message')).toEqual({
    dies: 'the task worker raised PROGRAM_ERROR : lost',
    shared: 'the task worker raised PROGRAM_ERROR : lost',
    copes: '',
  });
});

test("a main is run through an aggregate project, and where the test's own project puts it", async () => {
  const workspace = new TestWorkspace({
    'app/all_parts.gpr': gpr('All_Parts', 'for Project_Files use ("a/a.gpr", "b/b.gpr");', [], 'aggregate'),
    'app/a/a.gpr': gpr('A'),
    'app/a/p.ads': valuePackage('P', '1'),
    'app/b/b.gpr': gpr('B', 'for Main use ("b.adb"); package Builder is for Executable ("b") use "c"; end Builder;'),
    'app/b/b.adb': program('B', 'Put_Line ("b");'),
    'tests/all/test.yaml': 'driver: exec\nproject: ../../app/all_parts.gpr',
    'tests/all/test.out': 'b\n',
    'tests/own/test.yaml': 'driver: exec\nruns: [{status: 1}]\noutput: ignore',
    'tests/own/test.gpr': gpr('Test', 'for Main use ("only.adb"); for Exec_Dir use "bin";'),
    'tests/own/only.adb': program('Only', 'raise Program_Error;'),
  });
  expect(each(await workspace.run(), 'message')).toEqual({ all: '', own: '' });
});

test('test.out is compared in a workspace that lists no library', async () => {
  const files = { 'tests/t/test.yaml': 'driver: exec', 'tests/t/test.adb': main('null;'), 'tests/t/test.out': 'hello' };
  expect((await new TestWorkspace(files, {}).run()).t).toMatchObject({ message: 'unexpected output' });
});
