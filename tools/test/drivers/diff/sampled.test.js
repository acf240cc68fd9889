import { execa } from 'execa';
import { diffWorkspace, logOf, runDiff } from './support/diff-test.js';
import { packages } from './support/packages.js';
import { TestWorkspace } from '../../support/workspace.js';

describe('a private type with two representations', () => {
  const stack = (name, representation, top) => `package ${name} is
   type Stack is private;
   function Empty return Stack;
   function Size (S : Stack) return Natural;
   procedure Push (S : in out Stack; X : Integer);
   function Top (S : Stack) return Integer with Pre => Size (S) > 0;
private
   type Stack is record Count : Natural := 0; ${representation} end record;
   function Empty return Stack is (others => <>);
   function Size (S : Stack) return Natural is (S.Count);
   function Top (S : Stack) return Integer is (${top});
end;`;
  const body = (name, push) =>
    `package body ${name} is procedure Push (S : in out Stack; X : Integer) is begin S.Count := S.Count + 1; ${push} end; end;`;
  const sources = (push) => ({
    'left.ads': stack('Left', 'Negated : Long_Integer := 0;', 'Integer (-S.Negated)'),
    'left.adb': body('Left', push),
    'right.ads': stack('Right', 'Last : Integer := 0;', 'S.Last'),
    'right.adb': body('Right', 'S.Last := X;'),
  });
  const settings = { oracle: 'run', generate: { iterations: 30 } };

  test('is compared through the calls that observe it', async () => {
    const result = await runDiff(settings, sources('S.Negated := -Long_Integer (X);'));
    expect(result).toMatchObject({ status: 'PASS', counts: { disagree: 0, undecided: 0 } });
    expect(result.counts.agree).toBeGreaterThan(150);
  });

  test('gives the shortest sequence of calls that differs, as a program that runs by itself', async () => {
    const workspace = diffWorkspace(settings, sources('if S.Count /= 2 then S.Negated := -Long_Integer (X); end if;'));
    const { t } = await workspace.run();
    const [number, ...cells] = t.tables[0].rows[0].cells;
    expect(cells).toEqual(['Top (Push (Push (Empty, X), X2))', 'X = 0, X2 = 1', 'returns 0', 'returns 1']);

    const { all, exitCode } = await workspace.command('nx-ada', ['case', 't', number, '-o', 'case']);
    expect({ all, exitCode }).toMatchObject({ exitCode: 0, all: expect.stringContaining('with X = 0, X2 = 1') });
    const { stdout } = await execa(workspace.path(/ run (\S+)/.exec(all)[1]));
    expect(stdout).toMatch(/subject: Top returns +0\n[^]*reference: Top returns +1$/);
  });
});

describe('types that are not discrete', () => {
  const sources = packages(
    {
      'function Trim (S : String) return String': [
        "is (if S'Length > 3 then S (S'First .. S'First + 2) else S)",
        'is (S)',
      ],
      // The images of these results are the same.
      'function Scale (X : Float) return Float': ["is (if abs X < 1.0 then X else Float'Succ (X))", 'is (X)'],
      'function Flip (P : Point) return Point': ['is ((P.Y, P.X))', 'is ((X => P.Y, Y => P.X))'],
      'function Slide (P : Point) return Point': ['is ((P.X, P.Y))', 'is ((P.X, (if P.Y > 40 then 0 else P.Y)))'],
      'function Count (L : List) return Natural': ["is (L'Length)", "is (L'Length)"],
      'function Never (X : Integer) return Integer': [
        'is (1) with Pre => X = 123_456_789',
        'is (2) with Pre => X = 123_456_789',
      ],
      'procedure Reset': ['is begin null; end', 'is begin null; end'],
      'function Make return Handle': ['is (null)', 'is (null)'],
      'function Spin (X : Boolean) return Boolean': ['is begin while X loop null; end loop; return X; end', 'is (X)'],
    },
    'type Point is record X, Y : Integer; end record; type List is array (Positive range <>) of Integer; type Handle is access Integer;',
  );
  const settings = {
    oracle: 'run',
    case_timeout: 2,
    generators: { Point: '(Arbitrary.Int (0, 99), Arbitrary.Int (0, 99))' },
  };
  let result;
  beforeAll(async () => {
    result = await runDiff(settings, sources);
  });

  test('come from generators, and shrink', () => {
    expect(result.records['Flip (P)'].result).toBe('agree on samples');
    expect(result.output).toContain("Trim (S) with S = (1 .. 4 => Character'Val (0))");
    expect(result.output).toMatch(/^Slide \(P\) with P = \(X => +0, Y => +41\)$/m);
  });

  test('are compared by "=" where both sides have the same type', () => {
    expect(result.records['Scale (X)'].result).toBe('disagree');
  });

  test('an operation that no sample got a value from is undecided', () => {
    expect(result.records['Count (L)'].result).toBe('agree on samples');
    expect(result.records.Never).toMatchObject({ result: 'untested', reason: 'no sampled call of it returned' });
  });

  test('an operation whose effect no call can show is undecided', () => {
    expect(result.records.Reset).toMatchObject({ result: 'unsupported', reason: expect.stringContaining('no output') });
    expect(result.records.Make).toMatchObject({
      result: 'unsupported',
      reason: expect.stringContaining('no operation took'),
    });
  });

  test('a hang on one side is a disagreement', () => {
    expect(result.records['Spin (X)'].difference).toMatchObject({
      inputs: 'X = True',
      subject: expect.stringMatching(/^hangs/),
    });
  });
});

describe('a WhyML reference', () => {
  test('the example agrees with the model that is proved', async () => {
    const workspace = TestWorkspace.example('diff_test/arith_model', 'model_proof/arith');
    const [result] = Object.values(await workspace.run({ only: ['diff_test__arith_model'] }));
    expect(result).toMatchObject({ status: 'PASS', counts: { agree: 27, disagree: 0, undecided: 0 } });
    expect(logOf(workspace, result.name)[0]).toMatchObject({
      program: 'Midpoint (A, B)',
      result: 'agree on samples',
      samples: 40,
    });
  });

  test('is held to in values, preconditions and exceptions', async () => {
    const model = `module Model
  use int.Int
  use int.EuclideanDivision
  exception Oops
  type colour = Red | Green
  let half (x: int) : int = div x 2
  let same (x: int) : int requires { x <> 1 } = x
  let stricter (x: int) : int requires { x <> 1 } = x
  let looser (x: int) : int = x
  let fails (x: int) : int raises { Oops } = if x = 0 then raise Oops else x
  let other (c: colour) : colour = match c with Red -> Green | Green -> Red end
end`;
    const sources = packages(
      {
        'function Half (X : Integer) return Integer': ['is (X / 2)', 'is (0)'],
        'function Same (X : Integer) return Integer': ['is (X) with Pre => X /= 1', 'is (0)'],
        'function Stricter (X : Integer) return Integer': ['is (X)', 'is (0)'],
        'function Looser (X : Integer) return Integer': ['is (X) with Pre => X /= 1', 'is (0)'],
        'function Fails (X : Integer) return Integer': ['is (if X = 0 then raise Oops else X)', 'is (0)'],
        'function Other (C : Colour) return Colour': ['is (if C = Red then Green else Red)', 'is (C)'],
        'function Unmodelled return Integer': ['is (0)', 'is (0)'],
      },
      'type Colour is (Red, Green); Oops : exception;',
    );
    const result = await runDiff(
      { reference: { why3: 'a model.mlw', module: 'Model' }, samples: 20 },
      { ...sources, 'a model.mlw': model },
    );
    expect(result).toMatchObject({ status: 'FAIL', message: expect.stringContaining('disagree on 3 of 6') });
    expect(
      result.tables[0].rows.map(({ cells }) => cells.slice(1).map((cell) => cell.replace(/ \(failed.*/, ''))),
    ).toEqual([
      ['Half (X)', 'X = -1', 'returns 0', 'returns -1'],
      ['Stricter (X)', 'X = 1', 'returns 1', 'rejected'],
      ['Looser (X)', 'X = 1', 'rejected', 'returns 1'],
    ]);
    expect(result.counts).toEqual({ agree: 3, disagree: 3, undecided: 0 });
    expect(result.notes).toContain('Not compared, because only one side has them: unmodelled.');
  });
});

describe('a test that cannot be judged', () => {
  const sources = packages({ 'function Twice (X : Integer) return Integer': ['is (X + X)', 'is (2 * X)'] });
  test.each([
    [{ subject: 'Lift' }, /test.yaml:2: subject: there is no package Lift/],
    [{ reference: 'Left' }, /reference: it is the subject itself/],
    [{ operations: ['Twine'] }, /operations.0: the two sides have no Twine in common \(did you mean twice\?\)/],
    [{ operations: [] }, /nothing to compare/],
    [{ generators: { Point: '1' } }, /generators.Point: no operation has this type/],
    [{ programs: ['Twice (True, 1)'] }, /programs.0: .*expected "\)", but found ","/],
    [{ reference: { why3: 'model.mlw', module: 'M' } }, /the test has no file model.mlw/],
    [{ reference: { why3: 'model.mlw', module: 'M' }, oracle: 'solver' }, /oracle: expected run/],
    [{ log: '../results.json' }, /log: expected a relative path inside/],
    [{ samples: 10_000_001 }, /samples: expected/],
    [{ fuel: 10_001 }, /fuel: expected/],
    [{ generate: { iterations: 2000, sub_iterations: 2000 } }, /at most 100000 programs/],
  ])('%j', async (settings, message) => {
    expect(await runDiff(settings, sources)).toMatchObject({
      status: 'ERROR',
      message: expect.stringMatching(message),
    });
  });
});

test('many samples try every input, and markup in names and values stays text', async () => {
  const workspace = diffWorkspace(
    { oracle: 'run', samples: 2 ** 17, operations: ['"<"'] },
    packages({
      'function "<" (A : Unsigned_16; B : Boolean) return Character': [
        `is (if A = 54_321 and B then raise Program_Error with "<b>""&" & ASCII.ESC & "[2J" else '"')`,
        `is ('"')`,
      ],
    }),
  );
  const { t } = await workspace.run();
  expect(t.message).toContain('"<" (A, B) with A = 54321, B = True');
  expect(t.tables[0].rows[0].cells.slice(3)).toEqual(['raises program_error (<b>"&\x1b[2J)', `returns '"'`]);
});
