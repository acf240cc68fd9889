import { join } from 'node:path';
import { each, TestWorkspace } from '../../support/workspace.js';
import { lettersOf, rowsOf, traceTest, twins } from './support.js';

const stack = (traces, more = {}) => ({ with: ['Stacks'], declare: 'S : Stack;', traces, ...more });
const sources = { 'stacks.ads': twins['stacks.ads'], 'stacks.adb': twins['stacks.adb'] };
const BUG =
  'Push (S, 7); Clear (S); Push (S, 1); Size (S); Push (S, 2); Push (S, 4); Pop (S); Push (S, 3); Swap (S); Top (S)';

test('the example passes under Nx, and comes from the cache the second time', async () => {
  const workspace = TestWorkspace.example('trace_test');
  const counts = { passed: 3058, failed: 0, inconclusive: 1039, filtered: 15451 };
  for (const cached of [false, true]) {
    expect(await workspace.nx(['run', 'trace_test__stack:test'])).toMatchObject({ exitCode: 0 });
    expect(workspace.results().trace_test__stack).toMatchObject({ status: 'PASS', cached, counts });
  }
});

test('a failure is shrunk and tabled, and nx-ada case writes a main that fails in the same way', async () => {
  const workspace = new TestWorkspace(
    traceTest('bug', stack({ fine: 'Push (S, 4); Top (S)', long: `Pop (S) | (${BUG})` }), sources),
  );
  const { bug } = await workspace.run();
  expect(bug).toMatchObject({
    status: 'FAIL',
    message: '1 of 3 cases failed',
    counts: { passed: 1, failed: 1, inconclusive: 1, filtered: 0 },
  });
  expect(bug.output).toMatch(
    /^tests\/bug\/test.yaml:7: long, case 2 failed at call 9, Swap \(S\): .*failed postcondition from stacks.ads/,
  );
  expect(bug.output).toMatch(/shrunk: (Push \(S, \d\); ){3}Swap \(S\)\n +nx-ada case bug long 2$/);
  expect(rowsOf(bug, 'fine')).toEqual([{ verdict: 'passed', cells: ['1', 'Push (S, 4); Top (S)', '4', ''] }]);

  const written = await workspace.command('nx-ada', ['case', 'bug', 'long', '2', '-o', 'debug']);
  expect(written).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(`calls:   ${BUG}`) });
  expect(workspace.read('debug/bug/nx_case.adb')).not.toMatch(/harness/i);
  const program = join(workspace.root, written.stdout.split(' ').at(-1));
  expect(await workspace.start(program, [])).toMatchObject({
    exitCode: 1,
    stdout: ' 1\n 4',
    stderr: expect.stringContaining('failed postcondition'),
  });
  expect((await workspace.start('readelf', ['--debug-dump=line', program])).stdout).toContain('stacks.adb');

  workspace.write({ 'debug/notes.txt': 'mine' });
  const refusals = [
    [['long', '3', '-o', 'debug'], 'There is no case 3: long has 2'],
    [['lung', '1'], 'It has: fine, long'],
    [['long', '1', '-o', 'tests'], 'is not erased'],
  ];
  for (const [words, message] of refusals) {
    expect(await workspace.command('nx-ada', ['case', 'bug', ...words])).toMatchObject({
      failed: true,
      stderr: expect.stringContaining(message),
    });
  }
  expect(workspace.read('debug/notes.txt')).toBe('mine');
});

test('a listing is a skip, and a test in which no case passes fails', async () => {
  const workspace = new TestWorkspace(
    traceTest('some', stack({ huge: '(Pop (S) | Size (S)){40}', empty: 'Pop (S); Top (S)?' }), sources),
  );
  const run = async (flags) => (await workspace.run({ flags })).some;
  const listed = await run({ list: ['true'] });
  expect(listed).toMatchObject({ status: 'SKIP', message: 'listed, not run', counts: {}, log: '' });
  expect(listed.output).toContain('huge (tests/some/test.yaml:6): 1099511627776 cases\n  1: Pop (S); Pop (S);');
  expect(listed.output).toContain('  1: Pop (S); skip\n  2: Pop (S); Top (S)');
  expect((await run({ list: ['true'], trace: ['huge'], percent: ['0.0000000001'] })).output).toContain(', 2 selected');
  expect(await run({})).toMatchObject({
    status: 'ERROR',
    message: expect.stringMatching(/test.yaml:6: .*over the limit.*"reduce"/),
  });
  expect(await run({ case: ['7-4'] })).toMatchObject({
    status: 'ERROR',
    message: expect.stringContaining('such as 4-7'),
  });
  expect(await run({ trace: ['empty'] })).toMatchObject({
    status: 'FAIL',
    message: 'no case passed: 1 inconclusive, 1 filtered',
  });
});

test('mistakes are errors at their line in test.yaml', async () => {
  const yaml = (declare, last) =>
    `\uFEFFdriver: trace\r\nwith: [Stacks]\r\ndeclare: |\r\n  S : Stack;\r\n  ${declare}\r\ntraces:\r\n  t: |\r\n    Push (S, 1);\r\n    ${last}\r\n`;
  const results = await new TestWorkspace({
    ...traceTest('call', yaml('', 'Push (S, True)'), sources),
    ...traceTest('declare', yaml('T : Stak;', 'Clear (S)'), sources),
    ...traceTest('grammar', yaml('', 'Clear (S){2,1}')),
    ...traceTest('name', yaml('', 'let C in set {Red} in Push (S, C)')),
    ...traceTest('none', { traces: {} }),
    ...traceTest('wide', { traces: { t: 'let N : Integer in Op (N)' } }),
    ...traceTest('many', { traces: { t: 'let A, B in set {1,...,4000} in Op (A, B)' } }),
  }).run();
  expect(new Set(Object.values(each(results, 'status')))).toEqual(new Set(['ERROR']));
  expect(each(results, 'message')).toEqual({
    call: expect.stringMatching(/^tests\/call\/test.yaml:9: traces.t: expected type .*Push \(S, True\)/),
    declare: expect.stringMatching(/^tests\/declare\/test.yaml:5: declare: "Stak" is undefined/),
    grammar: expect.stringMatching(/^tests\/grammar\/test.yaml:9: traces.t: the repeat \{2,1\}/),
    name: expect.stringMatching(/^tests\/name\/test.yaml:9: traces.t: no let binds "Red".*<Red>/),
    none: expect.stringContaining('expected at least one trace'),
    wide: expect.stringContaining('more than the limit of 1000000 values'),
    many: expect.stringMatching(/test.yaml:3: traces.t: it has too many cases, over the limit of 10000000/),
  });
});

test('bound values of every kind reach Ada, and Ada types can be bound over', async () => {
  const declare = `
    type Colour is (Red, Green, Blue);
    subtype Warm is Colour range Red .. Green;
    subtype Small is Integer range -1 .. 1;
    subtype Low is Character range ASCII.US .. '!';
    type Word is mod 2 ** 64;
    type Row is array (Positive range <>) of Integer;
    function Paint (C : Colour; Flag : Boolean := False) return String is (C'Image & Flag'Image);
    function Code (C : Character) return Integer is (Character'Pos (C));
    function Same (N : Integer) return Integer is (N);
    function Bits (W : Word) return Word is (W);
    function Mix (S : String; F : Float; R : Row) return Integer is (S'Length + Integer (F) + R (R'Last));
    function Echo (S : String) return String is (S);
    procedure Same (A, B : Integer) is null;`;
  const traces = {
    colours: 'let C : Warm be st C <> <red> in let Flag : bool in Paint (c, Flag => Flag)',
    numbers: 'let N : Small in Same (2 * N)',
    letters: "(let C : Low in Code (C)) | Code (Character'(')'))",
    words: 'let W in set {-1, 2 ** 64 - 1, 2 ** 64} in Bits (W)',
    mixed: 'let mk_(S, F) = mk_("a\\"); X (", -2.0), R = [1, 40] in Mix (S, F, R)',
    overloaded: 'Same (1, 2); Same (3)',
    text: 'let S in seq ["--\\n\\"", "é"] in Echo (S)',
  };
  const { kinds } = await new TestWorkspace(traceTest('kinds', { declare, traces })).run();
  expect(kinds).toMatchObject({ status: 'PASS', message: '' });
  const results = Object.keys(traces).map((name) => rowsOf(kinds, name).map(({ cells }) => cells[2]));
  expect(results).toEqual([
    ['"GREENFALSE"', '"GREENTRUE"'],
    ['-2', '0', '2'],
    ['31', '32', '33', '41'],
    ['', '18446744073709551615', ''],
    ['46'],
    ['3'],
    ['"-- """', expect.any(String)],
  ]);
  expect(lettersOf(kinds).words).toBe('IPI');
});
