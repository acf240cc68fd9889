import { lettersOf, rowsOf, traceTest } from '../drivers/trace/support.js';
import { each, TestWorkspace } from '../support/workspace.js';

/** A workspace with a plain library that is built for release. */
const withLibrary = (sources, tests, attributes = '') =>
  new TestWorkspace(
    {
      'lib/lib.gpr': `project Lib is for Object_Dir use "obj"; ${attributes}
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
      'lax.ads': `package Lax is pragma Assertion_Policy (Dynamic_Predicate => Ignore);
        subtype Odd is Integer with Dynamic_Predicate => Odd mod 2 = 1;
        function Op (X : Integer := 2) return Odd is (X); end Lax;`,
    },
    {
      ...traceTest('skips', { with: ['Sums'], traces: { t: 'Next (0)*' } }),
      ...traceTest('lax', { with: ['Lax'], traces: { t: 'Op' } }),
      ...traceTest('declared', { declare: 'pragma Assertion_Policy (Post => Ignore);', traces: { t: 'Op' } }),
      'tests/trace/test.yaml': `driver: trace\n${scenario}with: [Sums]\ntraces: {t: Next (1)}`,
      'tests/property/test.yaml': `driver: property\n${scenario}input: {X: Boolean}`,
      'tests/expect/test.yaml': `driver: expect\n${scenario}`,
      'tests/expect/main.adb': 'procedure Main is begin null; end Main;',
    },
  ).run();
  const unread = expect.stringContaining('test.yaml:2: scenario: no project reads "MOED"');
  expect(each(results, 'message')).toEqual({
    skips: 'no case that makes a call passed: 1 inconclusive, 4 filtered',
    lax: '1 of 1 cases failed',
    declared: expect.stringMatching(/^Assertions are off: .* test.yaml/),
    trace: unread,
    property: unread,
    expect: unread,
  });
});

const SHARED = 'for Library_Name use "l"; for Library_Dir use "l"; for Library_Kind use "relocatable";';
const server = {
  'server.ads': 'package Server is procedure Send (N : Integer); end Server;',
  'server.adb': `package body Server is
    protected Box is procedure Put (N : Integer); entry Get (N : out Integer);
    private Full : Boolean := False; Item : Integer; end Box;
    protected body Box is
       procedure Put (N : Integer) is begin Item := N; Full := True; end Put;
       entry Get (N : out Integer) when Full is begin N := Item; Full := False; end Get;
    end Box;
    task Worker; task body Worker is N : Integer; Sum : Integer := 0 with Volatile; begin loop
       Box.Get (N); for I in 1 .. 200_000 loop Sum := I; end loop; pragma Assert (N > 0, "lost");
    end loop; end Worker;
    procedure Send (N : Integer) is begin Box.Put (N); end Send;
    end Server;`,
};

test.each([
  ['Ravenscar', 'pragma Profile (Ravenscar);', ''],
  ['a shared library', '', SHARED],
])('a case fails when a task dies just after it, with %s', async (_, profile, attributes) => {
  const sources = { ...server, 'server.ads': profile + server['server.ads'] };
  const tests = traceTest('dies', { with: ['Server'], traces: { t: 'let N in seq [1, 0, 2] in Send (N)' } });
  const { dies } = await withLibrary(sources, tests, attributes).run();
  expect(dies.message).toBe('1 of 3 cases failed');
  expect(rowsOf(dies, 't')[1].cells[3]).toMatch(/(a task|the task worker) raised \S+ASSERTION_ERROR : lost$/);
});

test("a protected operation's own precondition is inconclusive, and a task may handle its exceptions", async () => {
  const declare = `procedure Inner (N : Integer) with Pre => N > 0 is begin null; end Inner;
    protected Gate is
       procedure Set (N : Integer) with Pre => N >= 0;
       function Get (N : Integer) return Integer with Pre => N >= 0;
       entry Wait (N : Integer) with Pre => N >= 0;
    end Gate;
    protected body Gate is
       procedure Set (N : Integer) is begin Inner (N); end Set;
       function Get (N : Integer) return Integer is begin Inner (N); return N; end Get;
       entry Wait (N : Integer) when True is begin Inner (N); end Wait;
    end Gate;
    procedure Through (N : Integer) is begin Gate.Set (N); end Through;
    procedure Spawn (N : Integer) is
       task T; task body T is Kept : Exception_Occurrence; begin Inner (N - 1);
       exception when E : others => Save_Occurrence (Kept, E); Inner (N); end T;
    begin null; end Spawn;`;
  const over = (call) => `let N in set {-1, 0, 1} in ${call} (N)`;
  const traces = { set: over('Gate.Set'), get: over('Gate.Get'), wait: over('Gate.Wait'), through: over('Through') };
  const settings = { with: ['Ada.Exceptions'], declare, traces: { ...traces, spawn: over('Spawn') } };
  const { gate } = await new TestWorkspace(traceTest('gate', settings)).run();
  expect(lettersOf(gate)).toEqual({ set: 'IFP', get: 'IFP', wait: 'IFP', through: 'FFP', spawn: 'FFP' });
});

test('an expect group sees any dead task, an overflow under -gnatp, and a main in a subfolder', async () => {
  const worker = (first) => `task body Worker is begin ${first} raise Program_Error with "lost"; end Worker;`;
  const results = await withLibrary(sums, {
    'tests/group/test.yaml': 'driver: expect',
    'tests/group/dies.adb': `with Expect, GNAT.IO; procedure Dies is
      task Worker; ${worker('GNAT.IO.Put ("no line end");')} begin null; end Dies;`,
    // It is elaborated before Expect, which its main does not import.
    'tests/group/aa.ads': 'package Aa is task Worker; end Aa;',
    'tests/group/aa.adb': `package body Aa is ${worker('')} begin delay 0.05; end Aa;`,
    'tests/group/early.adb': 'with Aa; procedure Early is begin null; end Early;',
    'tests/own/test.yaml': 'driver: expect',
    'tests/own/test.gpr': 'project Test is end Test;',
    'tests/own/blind.adb': `procedure Blind is task Worker; ${worker('')} begin null; end Blind;`,
    'tests/group/wraps.adb': `with Expect; with Sums; procedure Wraps is
      begin Expect.Not_Equal (Sums.Next (Integer'Last), 0); end Wraps;`,
    'tests/nested/test.yaml': 'driver: expect',
    'tests/nested/first.adb': 'procedure First is begin null; end First;',
    'tests/nested/more/second.adb': 'with Expect; procedure Second is begin Expect.That (False); end Second;',
  }).run();
  expect(each(results, 'message')).toEqual({
    group:
      '3 of 3 failed: dies.adb: the task worker raised PROGRAM_ERROR : lost; ' +
      'early.adb: the task worker raised PROGRAM_ERROR : lost; ' +
      'wraps.adb: raised CONSTRAINT_ERROR : sums.ads:2 overflow check failed',
    own: expect.stringContaining('blind.adb has tasks'),
    nested: expect.stringContaining('tests/nested/more/second.adb is in a subfolder'),
  });
});

test('an expect group sees the leaks and the tasks of a shared library', async () => {
  const sources = {
    'ops.ads': 'package Ops is procedure Keep; procedure Lose; procedure Die; end Ops;',
    'ops.adb': `with Ada.Finalization; package body Ops is
      type Guard is new Ada.Finalization.Controlled with null record; Owned : access Guard;
      procedure Keep is begin Owned := new Guard; end Keep;
      procedure Lose is begin Owned := null; end Lose;
      procedure Die is task T; task body T is begin raise Program_Error; end T; begin null; end Die;
      end Ops;`,
  };
  const tests = {
    'tests/g/test.yaml': 'driver: expect',
    'tests/g/a.adb': 'with Expect, Ops; procedure A is begin Ops.Keep; Expect.Clean;\nOps.Lose; Expect.Clean; end A;',
    'tests/g/b.adb': 'with Ops; procedure B is begin Ops.Die; end B;',
  };
  const { g } = await withLibrary(sources, tests, SHARED).run();
  expect(g.message).toMatch(/^2 of 2 failed: a.adb:2: expected 0 unreachable blocks, but found 1; b.adb: the task t/);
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
