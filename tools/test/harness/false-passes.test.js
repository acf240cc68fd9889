import { lettersOf, traceTest } from '../drivers/trace/support.js';
import { each, TestWorkspace } from '../support/workspace.js';

/** A workspace with a plain library that is built for release. */
const withLibrary = (sources, tests) =>
  new TestWorkspace(
    {
      'lib/lib.gpr': `project Lib is for Object_Dir use "obj";
        package Compiler is for Default_Switches ("Ada") use ("-gnatp"); end Compiler; end Lib;`,
      ...Object.fromEntries(Object.entries(sources).map(([name, text]) => [`lib/${name}`, text])),
      ...tests,
    },
    { libraries: { lib: { project: 'lib/lib.gpr' } } },
  );

const sums = {
  'sums.ads': `package Sums is
    function Next (N : Integer) return Integer is (N + 1) with Pre => N > 0;
    end Sums;`,
};

test('a deeper precondition fails a case when it is class-wide, or below an inlined operation', async () => {
  const sources = {
    'ops.ads': `package Ops is
      type T is tagged null record;
      function Scale (X : T; N : Integer) return Integer is (N) with Pre'Class => N > 0;
      function Via (X : T'Class; N : Integer) return Integer is (Scale (T (X), N));
      function Half (N : Integer) return Integer is (N / 2) with Pre => N > 0;
      function Inlined (N : Integer) return Integer is (Half (N)) with Inline_Always, Pre => N >= 0;
      end Ops;`,
  };
  const traces = { own: 'Scale (X, 0) | Inlined (-1)', deeper: 'Via (X, 0) | Inlined (0)' };
  const { depth } = await withLibrary(sources, traceTest('depth', { with: ['Ops'], declare: 'X : T;', traces })).run();
  expect(lettersOf(depth)).toEqual({ own: 'II', deeper: 'FF' });
});

test('a test does not pass on skips alone, with predicates off, or for a scenario that nothing reads', async () => {
  const scenario = 'scenario: {MOED: debug}\n';
  const results = await withLibrary(
    {
      ...sums,
      'lax.ads': 'package Lax is pragma Assertion_Policy (Dynamic_Predicate => Ignore); procedure Op is null; end Lax;',
    },
    {
      ...traceTest('skips', { with: ['Sums'], traces: { t: 'Next (0)*' } }),
      ...traceTest('lax', { with: ['Lax'], traces: { t: 'Op' } }),
      'tests/trace/test.yaml': `driver: trace\n${scenario}with: [Sums]\ntraces: {t: Next (1)}`,
      'tests/property/test.yaml': `driver: property\n${scenario}input: {X: Boolean}`,
      'tests/expect/test.yaml': `driver: expect\n${scenario}`,
      'tests/expect/main.adb': 'procedure Main is begin null; end Main;',
    },
  ).run();
  const unread = expect.stringContaining('test.yaml:2: scenario: no project reads "MOED"');
  expect(each(results, 'message')).toEqual({
    skips: 'no case that makes a call passed: 1 inconclusive, 4 filtered',
    lax: expect.stringMatching(/^Assertions are off: .* lax.ads/),
    trace: unread,
    property: unread,
    expect: unread,
  });
});

test('an expect group sees a dead task, an overflow under -gnatp, and a main in a subfolder', async () => {
  const results = await withLibrary(sums, {
    'tests/group/test.yaml': 'driver: expect',
    'tests/group/dies.adb': `with Expect; procedure Dies is
      task Worker; task body Worker is begin raise Program_Error with "lost"; end Worker; begin null; end Dies;`,
    'tests/group/wraps.adb': `with Expect; with Sums; procedure Wraps is
      begin Expect.Not_Equal (Sums.Next (Integer'Last), 0); end Wraps;`,
    'tests/nested/test.yaml': 'driver: expect',
    'tests/nested/first.adb': 'procedure First is begin null; end First;',
    'tests/nested/more/second.adb': 'with Expect; procedure Second is begin Expect.That (False); end Second;',
  }).run();
  expect(each(results, 'message')).toEqual({
    group:
      '2 of 2 failed: dies.adb: the task worker raised PROGRAM_ERROR : lost; ' +
      'wraps.adb: raised CONSTRAINT_ERROR : sums.ads:2 overflow check failed',
    nested: expect.stringContaining('tests/nested/more/second.adb is in a subfolder'),
  });
});

test('a mutant that does not build is not caught by a test whose main took two tries', async () => {
  const workspace = withLibrary(
    {
      // The first Op suggests a function, and the call is of the procedure.
      'ops.ads': 'package Ops is function Op return Integer is (1); procedure Op (N : Integer); end Ops;',
      'ops.adb': 'package body Ops is\nprocedure Op (N : Integer) is begin null; end Op;\nend Ops;\n',
    },
    {
      ...traceTest('calls', { with: ['Ops'], traces: { t: 'Op (1)' } }),
      'broken.patch': '--- a/lib/ops.adb\n+++ b/lib/ops.adb\n@@ -3 +3 @@\n-end Ops;\n+end Other;\n',
    },
  );
  const { all } = await workspace.command('nx-ada', ['mutate', 'broken.patch']);
  expect(all).toMatch(/^unbuildable +broken/m);
});
