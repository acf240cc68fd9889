import { cpSync, readFileSync } from 'node:fs';
import { parseXml } from '@rgrove/parse-xml';
import { testWithAunit } from '../support/conditions.js';
import { gpr, libraryGpr, valuePackage } from '../support/projects.js';
import { each, TestWorkspace } from '../support/workspace.js';

/** One program for every test. Its first argument says where the suite goes wrong, and its second how it is run. */
const SUITE = {
  'checks/cases.ads': `with AUnit.Test_Cases, AUnit.Test_Suites;
package Cases is
   type Sums is new AUnit.Test_Cases.Test_Case with null record;
   overriding function Name (T : Sums) return AUnit.Message_String is (AUnit.Format ("Sums"));
   overriding procedure Register_Tests (T : in out Sums);
   overriding procedure Set_Up (T : in out Sums);
   overriding procedure Set_Up_Case (T : in out Sums);
   overriding procedure Tear_Down (T : in out Sums);
   function Suite return AUnit.Test_Suites.Access_Test_Suite;
end Cases;`,
  'checks/cases.adb': `with Ada.Command_Line, AUnit.Assertions, AUnit.Options, AUnit.Test_Results, GNAT.OS_Lib;
package body Cases is
   use AUnit.Assertions, AUnit.Test_Cases;
   function On (Fault : String) return Boolean is (Ada.Command_Line.Argument (1) = Fault);
   Is_Inner : Boolean := False;
   procedure First (T : in out Test_Case'Class) is
   begin
      Assert (not Is_Inner, "meant to fail");
   end First;
   procedure Second (T : in out Test_Case'Class) is
      Results : AUnit.Test_Results.Result;
      Outcome : AUnit.Status;
   begin
      Assert (not On ("assert"), "1 < 2 & " & Character'Val (176));
      if On ("twice") and then not Assert (False, "one") then Assert (False, "two"); end if;
      if On ("raise") then raise Program_Error; end if;
      if On ("exit") then GNAT.OS_Lib.OS_Exit (0); end if;
      if On ("nest") and not Is_Inner then
         Is_Inner := True;
         Suite.Run (AUnit.Options.Default_Options, Results, Outcome);
         Is_Inner := False;
      end if;
   end Second;
   procedure Register_Tests (T : in out Sums) is
   begin
      if On ("empty") then return; end if;
      Registration.Register_Routine (T, First'Access, "first");
      Registration.Register_Routine (T, Second'Access, "second");
   end Register_Tests;
   procedure Set_Up (T : in out Sums) is begin if On ("set_up") then raise Program_Error; end if; end;
   procedure Set_Up_Case (T : in out Sums) is begin if On ("set_up_case") then raise Tasking_Error with "no"; end if; end;
   procedure Tear_Down (T : in out Sums) is begin if On ("leave") then GNAT.OS_Lib.OS_Exit (0); end if; end;
   function Suite return AUnit.Test_Suites.Access_Test_Suite is
      S : constant AUnit.Test_Suites.Access_Test_Suite := AUnit.Test_Suites.New_Suite;
   begin
      S.Add_Test (Test_Case_Access'(new Sums));
      return S;
   end Suite;
end Cases;`,
  'checks/check.adb': `with Ada.Command_Line, AUnit.Options, AUnit.Reporter.XML, AUnit.Run, AUnit.Test_Filters, Cases;
procedure Check is
   use Ada.Command_Line;
   procedure Go is new AUnit.Run.Test_Runner (Cases.Suite);
   Reporter : AUnit.Reporter.XML.XML_Reporter;
   Filter   : aliased AUnit.Test_Filters.Name_Filter;
   Options  : AUnit.Options.AUnit_Options := AUnit.Options.Default_Options;
begin
   if Argument (2) = "filter" then
      Filter.Set_Name ("Sums : first");
      Options.Filter := Filter'Unchecked_Access;
   end if;
   Go (Reporter, Options);
   if Argument (2) = "again" then Go (Reporter); end if;
   if Argument (2) = "status" then Set_Exit_Status (4); end if;
exception
   when Program_Error => null;
end Check;`,
  'checks/checks.gpr': gpr('Checks', 'for Main use ("check.adb"); for Object_Dir use "obj";', ['aunit']),
};

const suite = (name, fault, way = 'once', more = 'driver: aunit') => ({
  [`tests/${name}/test.yaml`]: `${more}\nproject: ../../checks/checks.gpr\nargs: [${fault}, ${way}]`,
});

const verdicts = ({ routines = [] }) => routines.map(({ name, verdict }) => `${verdict} ${name}`);

testWithAunit('each routine is judged, however the suite is run and however it ends', async () => {
  const faults = ['none', 'twice', 'raise', 'exit', 'leave', 'nest', 'set_up', 'set_up_case', 'empty'];
  const workspace = new TestWorkspace({
    ...SUITE,
    ...Object.assign({}, ...faults.map((fault) => suite(fault, fault))),
    ...suite('filter', 'assert', 'filter'),
    ...suite('again', 'none', 'again'),
    ...suite('status', 'none', 'status'),
  });
  const results = await workspace.run();
  expect(each(results, 'message')).toEqual({
    none: '',
    nest: '',
    filter: '',
    again: '',
    twice: '1 of 2 routines failed',
    raise: '1 of 2 routines failed',
    exit: '1 of 2 routines failed',
    leave: 'the suite stopped before its end',
    set_up: '1 of 1 routines failed',
    set_up_case: '2 of 2 routines failed',
    empty: 'the suite ran no routine',
    status: 'non-zero status code',
  });
  expect(verdicts(results.nest)).toEqual(['passed Sums : first', 'passed Sums : second']);
  expect(verdicts(results.filter)).toEqual(['passed Sums : first']);
  expect(verdicts(results.again).slice(2)).toEqual(['passed Sums : first (2)', 'passed Sums : second (2)']);
  expect(results.twice).toMatchObject({ counts: { passed: 1, failed: 1 } });
  expect(results.twice.routines[1].message).toBe('one\ncases.adb:15: two');
  expect(results.raise.routines[1]).toMatchObject({
    message: expect.stringContaining('raised PROGRAM_ERROR'),
    place: { file: 'checks/cases.adb', line: 16 },
  });
  expect(results.exit.routines[1].message).toContain('did not finish');
  expect(results.set_up_case.routines[0].message).toBe('raised TASKING_ERROR : no');
});

testWithAunit('a failed routine is in every report, and accept cannot pass it under any driver', async () => {
  const workspace = new TestWorkspace({
    ...SUITE,
    ...suite('suite', 'assert'),
    ...suite('program', 'assert', 'once', 'driver: exec'),
    ...suite('shown', 'assert', 'once', 'driver: exec\nstatus: compare'),
    ...suite('baseline', 'none'),
    'tests/suite/test.opt': 'aunit.gpr REQUIRED',
    'tests/baseline/test.out': '',
  });
  const { all } = await workspace.command('run-tests');
  expect(all).toMatch(/FAILED {2}Sums : second\n +checks\/cases.adb:14: 1 < 2 & \\xb0/);
  const results = workspace.results();
  expect(each(results, 'status')).toEqual({ suite: 'FAIL', program: 'FAIL', shown: 'FAIL', baseline: 'ERROR' });
  expect(results.suite.counts).toEqual({ passed: 1, failed: 1 });
  const elements = ({ children }, name) => children.filter((child) => child.name === name);
  const [group] = elements(parseXml(workspace.read('out/junit.xml')).root, 'testsuite');
  const cases = elements(group, 'testcase').filter(({ attributes }) => attributes.name.startsWith('suite'));
  expect(cases.map((it) => [it.attributes.name, elements(it, 'failure')[0]?.attributes.message])).toEqual([
    ['suite: Sums : first', undefined],
    ['suite: Sums : second', 'checks/cases.adb:14: 1 < 2 & \\xb0'],
  ]);
  expect((await workspace.command('nx-ada', ['accept'])).all).toContain('Nothing to accept');
});

testWithAunit('AUnit may be a static library that is built from its sources, beside a shared one', async () => {
  const workspace = new TestWorkspace({
    ...SUITE,
    ...suite('assert', 'assert', 'once', 'driver: aunit\nassertions: true'),
    'checks/checks.gpr': SUITE['checks/checks.gpr'].replace('"aunit"', '"../aunit/aunit", "../lib/lib"'),
    'lib/lib.gpr': libraryGpr('Lib', 'for Library_Kind use "dynamic"; for Library_Options use ("-Wl,-z,defs");'),
    'lib/src/p.ads': valuePackage('P', '1'),
    'aunit/aunit.gpr': libraryGpr('AUnit'),
  });
  const [, sources] = /Source_Dirs use \("(.*?)"/.exec(readFileSync('/usr/share/gpr/aunit.gpr', 'utf8'));
  cpSync(`/usr/share/gpr/${sources}`, workspace.path('aunit/src'), { recursive: true });
  expect(verdicts((await workspace.run()).assert)).toEqual(['passed Sums : first', 'failed Sums : second']);
});

test('a project without AUnit is an ERROR that gives the fix', async () => {
  const workspace = new TestWorkspace({
    ...suite('none', 'none'),
    'checks/checks.gpr': gpr('Checks', 'for Main use ("check.adb");'),
    'checks/check.adb': 'procedure Check is begin null; end;',
  });
  expect((await workspace.run()).none).toMatchObject({
    status: 'ERROR',
    message: expect.stringContaining('does not import AUnit'),
  });
});
