import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { testWithTool } from '../support/conditions.js';
import { writeFiles } from '../support/folders.js';
import { gpr, libraryGpr } from '../support/projects.js';
import { everyGnatprove, useRecordedGnatprove } from '../support/stand-ins.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

/** `Meter.Clear` has an effect but no Global contract, and `Meter.Next` can overflow. */
const LOWER = {
  'lower/lower.gpr': gpr(
    'Lower',
    'for Object_Dir use "obj"; package Prove is for Proof_Switches ("spare.ads") use ("--no-inlining"); end Prove;',
  ),
  'lower/spare.ads': 'package Spare with SPARK_Mode is end Spare;',
  'lower/meter.ads': `package Meter with SPARK_Mode is
    Level : Integer := 1;
    procedure Clear;
    function Next (X : Integer) return Integer is (X + 1);
  end Meter;`,
  'lower/meter.adb': 'package body Meter with SPARK_Mode is procedure Clear is begin Level := 0; end Clear; end Meter;',
};
const DIVIDE = `with Meter;
procedure Divide (X : in out Natural) with SPARK_Mode is
begin
   Meter.Level := 1;
   Meter.Clear;
   X := abs (10 / Meter.Level);
end Divide;
`;

function withLower(files, libraries = {}) {
  const config = { libraries: { lower: { project: 'lower/lower.gpr' }, ...libraries }, provers: ['cvc5'] };
  return new TestWorkspace({ ...LOWER, ...files }, config);
}

const unprovedOf = ({ proof }) => proof.gaps.map(({ subprogram, kind }) => `${subprogram}: ${kind}`);

describe.each(everyGnatprove)('with the %s', (_, provide) => {
  test("an import's effects count, and its own checks do not, for a client and for a library", async () => {
    const workspace = withLower(
      {
        'tests/client/test.yaml': 'driver: proof',
        'tests/client/divide.adb': DIVIDE,
        'tests/top/test.yaml': 'driver: proof\nlibrary: top',
        'top/top.gpr': gpr('Top', 'for Object_Dir use "obj";', ['lower']),
        'top/divide.adb': DIVIDE,
        ...Object.fromEntries(['client', 'top'].map((name) => [`tests/${name}/recording`, 'effects'])),
      },
      { top: { project: 'top/top.gpr' } },
    );
    provide(workspace);
    const { client, top } = await workspace.run();
    expect([client, top].map(unprovedOf)).toEqual([['Divide: division check'], ['Divide: division check']]);
    expect(client.diff).not.toMatch(/Global contract|meter\.ad[sb]:\d+:\d+: medium/);
  });
});

test.each([
  [14, '--no-subprojects divide.adb'],
  [16, '-A generic-not-analyzed -A unit-not-spark -u divide.adb'],
])(
  'release %i is told the files that are sources, in the way that keeps the effects of imports',
  async (version, scope) => {
    const workspace = withLower({
      'tests/t/test.yaml': 'driver: proof',
      'tests/t/divide.adb': DIVIDE,
      ...Object.fromEntries(
        ['divide (copy).adb', 'divide__old.adb', 'Upper.ads'].map((name) => [`tests/t/${name}`, '']),
      ),
    });
    const commands = useRecordedGnatprove(workspace, version);
    await workspace.run({ noCache: true });
    expect(commands()).toEqual([expect.stringContaining(`projects ${scope} -k `)]);
  },
);

test('a unit is named by its body, under any naming, unless that says it is none', async () => {
  const naming = 'package Naming is for Spec ("A") use "a_spec.ada"; for Body ("B") use "b__fast.adb"; end Naming;';
  const sources = {
    'a_spec.ada': '',
    'a.adb': '',
    'b.ads': '',
    'b.adb': '',
    'b__fast.adb': '',
    'c.ads': '',
    'c.adb': 'pragma No_Body;',
  };
  const workspace = withLower({
    'tests/t/test.yaml': 'driver: proof',
    'tests/t/test.gpr': gpr('Test', `for Source_Dirs use ("src/**"); ${naming}`, ['lower']),
    ...Object.fromEntries(Object.entries(sources).map(([name, text]) => [`tests/t/src/deep/${name}`, text])),
  });
  const commands = useRecordedGnatprove(workspace, 14);
  await workspace.run();
  expect(commands()).toEqual([expect.stringContaining(' --no-subprojects a.adb b__fast.adb c.ads -k ')]);
});

test("a project's own -U is followed: nothing is split, and every import is in the key", async () => {
  const workspace = withLower(
    {
      'tests/top/test.yaml': 'driver: proof\nlibrary: top\nsplit: units',
      'top/top.gpr': gpr('Top', 'package Prove is for Switches use ("-U"); end Prove;', ['lower']),
      'top/divide.adb': DIVIDE,
    },
    { top: { project: 'top/top.gpr' } },
  );
  const commands = useRecordedGnatprove(workspace, 16);
  await workspace.run();
  expect(commands()).toEqual([expect.not.stringContaining('divide.adb')]);
  workspace.write({ 'lower/spare.ads': 'package Spare is end Spare;' });
  expect(ranAfresh(await workspace.run())).toEqual(['top']);
});

test('a library that gnatprove brings is copied if the tools would write to it, or lack a folder of it', async () => {
  const workspace = new TestWorkspace(
    {
      'vec.gpr': gpr('Vec', 'for Source_Dirs use ("src"); for Object_Dir use "obj";', ['brought']),
      'src/vec.ads': 'with Big; package Vec is end Vec;',
      'tests/p/test.yaml': 'driver: proof\nlibrary: vec',
    },
    { libraries: { vec: { project: 'vec.gpr' } } },
  );
  useRecordedGnatprove(workspace, 16);
  const installed = join(workspace.base, 'lib/gnat');
  writeFiles(workspace.base, {
    'include/big.ads': 'package Big is end Big;',
    'lib/gnat/common.gpr': `abstract project Common is
      Root := Common'Project_Dir & "/../../include";
      package Prove is for Proof_Dir use "proof"; end Prove;
    end Common;`,
    'lib/gnat/brought.gpr': `with "common"; library project Brought is
      for Source_Dirs use (Common.Root); for Object_Dir use "obj";
      for Library_Name use "brought"; for Library_Dir use "lib";
      Tool := external ("GPR_TOOL", "");
      case Tool is when "gnatprove" => for Externally_Built use "True"; when others => null; end case;
    end Brought;`,
  });
  expect(each(await workspace.run({ only: ['p', 'vec'] }), 'status')).toEqual({ p: 'PASS', vec: 'PASS' });
  expect(readdirSync(installed).sort()).toEqual(['brought.gpr', 'common.gpr']);
});

testWithTool('gnatprove')("gnatprove's own SPARKlib can be imported, straight after init", async () => {
  const workspace = new TestWorkspace(
    {
      'vec.gpr': gpr('Vec', 'for Source_Dirs use ("src"); for Object_Dir use "obj";', ['sparklib']),
      'src/p.ads': `with SPARK.Big_Integers; use SPARK.Big_Integers;
        package P with SPARK_Mode is
          function Next (X : Big_Integer) return Big_Integer is (X + To_Big_Integer (1)) with Post => Next'Result > X;
        end P;`,
    },
    null,
  );
  await workspace.command('nx-ada', ['init']);
  expect(each(await workspace.run({ only: ['proof__vec__p', 'vec'] }), 'status')).toEqual({
    proof__vec__p: 'PASS',
    vec: 'PASS',
  });
});

testWithTool('gnatprove')('with warnings as errors, naming a generic or a unit outside SPARK adds none', async () => {
  const workspace = new TestWorkspace(
    {
      'l.gpr': libraryGpr(
        'L',
        'package Prove is for Switches use ("--checks-as-errors", "--warnings=error"); end Prove;',
      ),
      'src/g.ads': 'generic package G with SPARK_Mode is function Half (X : Integer) return Integer is (X / 2); end G;',
      'src/i.ads': 'pragma SPARK_Mode; with G; package I is new G;',
      'src/types.ads': 'package Types is type T is range 1 .. 2; end Types;',
      'tests/p/test.yaml': 'driver: proof\nlibrary: l\nsplit: units',
    },
    { libraries: { l: { project: 'l.gpr' } } },
  );
  expect(each(await workspace.run(), 'status')).toEqual({ p__g: 'SKIP', p__i: 'PASS', p__types: 'SKIP' });
});
