import { lettersOf, traceTest } from '../drivers/trace/support.js';
import { testFromGnat } from '../support/conditions.js';
import { each, TestWorkspace } from '../support/workspace.js';

const refusal = (pattern) => ({ status: 'ERROR', message: expect.stringMatching(pattern) });

test('contracts that are off in a generic are turned on for the instance that a test names', async () => {
  const sources = {
    'lax.ads': 'pragma Assertion_Policy (Ignore); generic package Lax is procedure Op with Post => False; end Lax;',
    'lax.adb': 'package body Lax is procedure Op is null; end Lax;',
    'one.ads': 'with Lax; package One is new Lax;',
    'alias.ads': 'with One; package Alias renames One;',
  };
  const { t } = await new TestWorkspace(traceTest('t', { with: ['Alias'], traces: { t: 'Op' } }, sources)).run();
  expect(t).toMatchObject({ status: 'FAIL', output: expect.stringContaining('failed postcondition from lax.ads') });
});

const LEVELS = `pragma Assertion_Level (Cheap); pragma Assertion_Level (Costly, Depends => Cheap);
  pragma Assertion_Level (Proof, Depends => Static);`;
const wrongAt = (level, policy = '') => ({
  'tally.ads': `${LEVELS} ${policy} package Tally is
    function Same (X : Integer) return Integer is (X + 1)
      with Pre => (${level} => X > 0), Post => (${level} => Same'Result = X);
    end Tally;`,
});

testFromGnat(16)('a contract with an assertion level judges, or the test says that it could not', async () => {
  const settings = { with: ['Tally'], traces: { t: 'Same (0) | Same (1)' } };
  const ignoring = (level) => `pragma Assertion_Policy (${level} => Ignore);`;
  const results = await new TestWorkspace({
    ...traceTest('on', settings, wrongAt('Costly')),
    ...traceTest('other_off', settings, wrongAt('Cheap', ignoring('Costly'))),
    ...traceTest('off', settings, wrongAt('Costly', ignoring('Costly'))),
    ...traceTest('off_below', settings, wrongAt('Costly', ignoring('Cheap'))),
    ...traceTest('static', settings, wrongAt('Static')),
    ...traceTest('proof', settings, wrongAt('Proof', ignoring('Proof'))),
  }).run();
  const unchecked = { status: 'PASS', notes: ['Not checked: the static contracts in tally.ads, which never run.'] };
  expect(results).toMatchObject({
    off: refusal(/in tally.ads ignores the contracts of the level costly/),
    off_below: refusal(/in tally.ads ignores the contracts of the level cheap/),
    static: unchecked,
    proof: unchecked,
  });
  expect([results.on, results.other_off].map(lettersOf)).toEqual([{ t: 'IF' }, { t: 'IF' }]);
});

testFromGnat(16)("a library's configuration may turn off a level that the units under test do not use", async () => {
  const results = await new TestWorkspace(
    {
      'lib/lib.gpr': `project Lib is for Object_Dir use "obj";
        package Compiler is for Local_Configuration_Pragmas use "lib.adc"; end Compiler; end Lib;`,
      'lib/lib.adc': 'pragma Assertion_Level (Costly); pragma Assertion_Policy (Costly => Ignore);',
      'lib/inner.ads': `pragma Assertion_Level (Costly);
        package Inner is function F return Integer is (1) with Post => (Costly => False); end Inner;`,
      'lib/outer.ads':
        'with Inner; package Outer is function G return Integer is (Inner.F) with Post => True; end Outer;',
      ...traceTest('inner', { with: ['Inner'], traces: { t: 'F' } }),
      ...traceTest('outer', { with: ['Outer'], traces: { t: 'G' } }),
    },
    { libraries: { lib: { project: 'lib/lib.gpr' } } },
  ).run();
  expect(results).toMatchObject({
    inner: refusal(/in lib.adc ignores the contracts of the level costly/),
    outer: { status: 'PASS', notes: ['A policy pragma in lib.adc turns contracts off in inner.ads.'] },
  });
});

testFromGnat(16)('a property that names ghost code is evaluated, unless that code is static', async () => {
  const property = (name, level) => ({
    [`tests/${name}/test.yaml`]: `driver: property\nwith: [Model]\ninput: {X: Boolean}\nproperties: {holds: Holds (X)}\nexpect: holds\nrun: Take (X)\n`,
    [`tests/${name}/model.ads`]: `${LEVELS} package Model is
      function Holds (X : Boolean) return Boolean is (X) with Ghost => ${level};
      function Take (X : Boolean) return Boolean is (X); end Model;`,
  });
  const results = await new TestWorkspace({ ...property('costly', 'Costly'), ...property('static', 'Static') }).run();
  expect(each(results, 'status')).toEqual({ costly: 'PASS', static: 'ERROR' });
});
