import { rmSync } from 'node:fs';
import { testWithTool } from '../support/conditions.js';
import { gpr, libraryGpr, valuePackage } from '../support/projects.js';
import { recordedOutput, useRecordedGnatprove } from '../support/stand-ins.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';
import { proofSchema } from '#src/drivers/proof/settings.js';

const spark = (name, expression, units) => valuePackage(name, expression, units, 'with SPARK_Mode');
const UNITS = {
  'src/a.ads': spark('A', '1'),
  'src/b.ads': spark('B', 'A.Value', ['A']),
  'src/c.ads': 'package C with SPARK_Mode is procedure Halve (X : in out Integer; By : Natural); end C;',
  'src/c.adb': `package body C with SPARK_Mode is
    procedure Halve (X : in out Integer; By : Natural) is separate;
  end C;`,
  'src/c-halve.adb': 'separate (C) procedure Halve (X : in out Integer; By : Natural) is begin X := X / By; end Halve;',
  'src/g.ads': 'generic package G with SPARK_Mode is function Next (X : Integer) return Integer is (X + 1); end G;',
  'src/i.ads': 'pragma SPARK_Mode; with G; package I is new G;',
  'src/plain.ads': valuePackage('Plain', '0'),
};
const PROVE = `package Prove is
  for Proof_Switches ("Ada") use ("-j10", "--level=1", "--prover=z3", "--report=statistics");
  for Proof_Switches ("c.adb") use ("--prover=cvc5");
end Prove;`;

function withLibrary(yaml, files = {}, project = libraryGpr('L', PROVE)) {
  return new TestWorkspace(
    { 'l.gpr': project, ...UNITS, 'tests/p/test.yaml': `driver: proof\nlibrary: l\n${yaml}`, ...files },
    { libraries: { l: { project: 'l.gpr' } } },
  );
}

const namesOf = async (workspace) =>
  Object.values((await workspace.plan()).tickets).flatMap(({ test }) => (test.driver === 'proof' ? [test.name] : []));

test("the library's package Prove is in force, but for its -j", async () => {
  const workspace = withLibrary('');
  const commands = useRecordedGnatprove(workspace, 14);
  await workspace.run({ cores: 1 });
  workspace.write({ 'l.gpr': libraryGpr('L', 'package Prove is for Switches use ("--timeout=3"); end Prove;') });
  await workspace.run({ cores: 1 });
  await workspace.run({ cores: 1, provers: ['z3'] });
  const steering = commands().map((line) =>
    line.split(' ').filter((word) => /^(-j|-U|--(prover|steps|level|timeout))|\.ad[sb]$/.test(word)),
  );
  expect(steering).toEqual([
    ['a.ads', 'b.ads', 'g.ads', 'i.ads', 'plain.ads', '-j1', '--prover=z3'],
    ['c.adb', '-j1', '--prover=cvc5'],
    ['-U', '-j1'],
    ['-U', '-j1', '--prover=z3'],
  ]);
});

test('only a library gets the long timeout, and only a library can be split', () => {
  const timeoutOf = (keys) => proofSchema.parse({ driver: 'proof', ...keys }).timeout;
  expect([{ library: 'l' }, { library: 'l', timeout: '5' }, {}].map(timeoutOf)).toEqual([14_400, 5, undefined]);
  expect(() => timeoutOf({ split: 'units' })).toThrow('to split');
});

test('with no baseline, warnings pass and unproved checks fail; the checks in a baseline of messages are known', async () => {
  const workspace = withLibrary('');
  useRecordedGnatprove(workspace, 14);
  workspace.edit('../bin/gnatprove', 'name=$(basename', 'echo "a.ads:1:1: warning: unused"\nname=$(basename');
  const statusWith = async (files) => {
    workspace.write(files);
    return (await workspace.run()).p.status;
  };
  expect(await statusWith({})).toBe('PASS');
  expect(await statusWith({ 'tests/p/recording': 'no_spark_mode' })).toBe('ERROR');
  expect(await statusWith({ 'tests/p/recording': 'unproved' })).toBe('FAIL');
  const baseline = `a.ads:1:1: warning: unused\n${recordedOutput(14, 'unproved')}`;
  expect(await statusWith({ 'tests/p/test.out': baseline })).toBe('PASS');
  expect(await statusWith({ 'tests/p/recording': 'proved' })).toBe('PASS');
});

test('a split has one test for each unit, and an edit reproves only those that reach it', async () => {
  const workspace = withLibrary('split: units');
  const commands = useRecordedGnatprove(workspace, 14);
  expect(Object.keys(await workspace.run()).sort()).toEqual(['p__a', 'p__b', 'p__c', 'p__g', 'p__i', 'p__plain']);
  expect(commands().map((line) => line.replace(/.*(--no-subprojects \S+) .*(--prover\S+)/, '$1 $2'))).toEqual(
    expect.arrayContaining(['--no-subprojects a.ads --prover=z3', '--no-subprojects c.adb --prover=cvc5']),
  );
  workspace.edit('src/a.ads', '(1)', '(2)');
  expect(ranAfresh(await workspace.run())).toEqual(['p__a', 'p__b']);
  workspace.edit('src/c-halve.adb', 'X / By', 'X / 2');
  workspace.write({ 'src/added.ads': spark('Added', '3') });
  expect(ranAfresh(await workspace.run())).toEqual(['p__added', 'p__c']);
});

test("switches that name a file leave a library one test, so that no unit passes on another's proof", async () => {
  expect(await namesOf(withLibrary('split: units\nswitches: [a.ads]'))).toEqual(['p']);
  expect(await namesOf(withLibrary('split: units\nswitches: [--prover, z3]'))).toContain('p__a');
});

test('a split in which nothing is analysed is never green', async () => {
  const workspace = withLibrary('split: units', { 'tests/p/recording': 'no_spark_mode' });
  useRecordedGnatprove(workspace, 14);
  expect(await workspace.run()).toMatchObject({
    p__a: { status: 'ERROR', message: expect.stringContaining('analysed nothing') },
    p__i: { status: 'ERROR' },
    p__plain: { status: 'FAIL', message: expect.stringContaining('1 not analysed (not in SPARK)') },
  });
  for (const file of ['a.ads', 'b.ads', 'c.ads', 'c.adb', 'c-halve.adb', 'i.ads']) rmSync(workspace.path('src', file));
  expect(each(await workspace.run(), 'status')).toEqual({ p: 'ERROR' });
});

test('a split covers the units of every scenario, inherited and renamed ones included', async () => {
  const project = `project L extends "base.gpr" is
    for Source_Dirs use (external ("KIND")); for Excluded_Source_Files use ("plain.ads", "i.ads", "g.ads", "b.ads");
    package Naming is for Spec ("Odd") use "odd_name.1.ada"; end Naming;
  end L;`;
  const odd = spark('Odd', '1');
  const files = {
    'base.gpr': gpr('Base', 'for Source_Dirs use ("src");'),
    'x/odd_name.1.ada': odd,
    'y/odd_name.1.ada': odd,
    'y/y.ads': spark('Y', '1'),
  };
  const workspace = withLibrary('split: units\nmatrix: {KIND: [x, y]}', files, project);
  useRecordedGnatprove(workspace, 14);
  expect(await namesOf(workspace)).toEqual(
    ['x', 'y'].flatMap((kind) => ['a', 'c', 'odd', 'y'].map((unit) => `p__KIND-${kind}__${unit}`)),
  );
  expect(each(await workspace.run({ only: ['p__KIND-x__y', 'p__KIND-y__y'] }), 'status')).toEqual({
    'p__KIND-x__y': 'SKIP',
    'p__KIND-y__y': 'PASS',
  });
});

testWithTool('gnatprove').each([
  ['a library project', libraryGpr('L', PROVE)],
  [
    'a project with a main',
    gpr('L', `for Source_Dirs use ("src"); for Object_Dir use "obj"; for Main use ("m.adb"); ${PROVE}`),
  ],
])(
  'for %s, the real gnatprove leaves the same checks unproved whole and split',
  async (_, project) => {
    const more = {
      'tests/whole/test.yaml': 'driver: proof\nlibrary: l',
      'src/m.adb': 'procedure M is begin null; end M;',
    };
    const workspace = withLibrary('split: units', more, project);
    await workspace.commit();
    const { whole, ...split } = await workspace.run();
    const statuses = {
      p__a: 'PASS',
      p__b: 'PASS',
      p__c: 'FAIL',
      p__g: 'SKIP',
      p__i: 'FAIL',
      p__m: 'FAIL',
      p__plain: 'FAIL',
    };
    expect(each(split, 'status')).toEqual(statuses);
    const unproved = (...results) => results.flatMap(({ proof }) => proof.gaps.map(({ file }) => file)).sort();
    expect(unproved(whole)).toEqual(['src/c-halve.adb', 'src/g.ads', 'src/m.adb', 'src/plain.ads']);
    expect(unproved(...Object.values(split))).toEqual(unproved(whole));
    expect(await workspace.git('status', '--short')).toBe('');
  },
  900_000,
);
