import { diffWorkspace, logOf, recordsIn, runDiff } from './support/diff-test.js';
import { NEEDLE, packages } from './support/packages.js';
import { TestWorkspace } from '../../support/workspace.js';

test('shows the two midpoints of the example equal, and says what it only sampled', async () => {
  const workspace = TestWorkspace.example('diff_test/arith');
  const { diff_test__arith: result } = await workspace.run();
  const log = logOf(workspace, result.name);
  expect(result).toMatchObject({ status: 'PASS', counts: { disagree: 0 } });
  expect(log).toHaveLength(7 + 2 + 100);
  expect(log[0]).toMatchObject({ program: 'Midpoint (A, B)', result: 'agree', symbolic: { queries: 1 } });
  expect(log[3]).toMatchObject({ program: 'Gcd (A, B)', result: 'out of fuel', samples: 100 });
  expect(log[8]).toMatchObject({ program: 'Gcd (A, 2)', result: 'agree' });
  expect(result.counts.undecided).toBe(log.filter((record) => record.result === 'out of fuel').length);
  expect(result.notes).toEqual([`Sampled, not proved: ${result.counts.undecided} programs of 109 (out of fuel).`]);
});

describe('each kind of result', () => {
  const sources = packages(
    {
      ...NEEDLE,
      'function Mean (A, B : Natural) return Natural': [
        'is ((A + B) / 2)',
        'is (Natural ((Long_Integer (A) + Long_Integer (B)) / 2))',
      ],
      'function Guarded (X : Integer) return Integer': ['is (X) with Pre => X /= 77_777', 'is (X)'],
      'function Deep (X : Integer) return Integer': ['is (Guarded (X))', 'is (X) with Pre => X /= 77_777'],
      'function Fails (X : Integer) return Integer': [
        'is (if X = 9 then raise Program_Error else X)',
        'is (if X = 9 then raise Constraint_Error else X)',
      ],
      'function Both_Fail (X : Integer) return Integer': [
        'is (100 / X)',
        'is (if X = 0 then raise Constraint_Error else 100 / X)',
      ],
      'function Third (X : Long_Integer) return Long_Integer': ['is (X / 3)', 'is ((X - X rem 3) / 3)'],
      'function Next (C : Colour) return Colour': [
        "is (if C = Blue then Red else Colour'Succ (C))",
        'is (case C is when Red => Green, when Green => Blue, when Blue => Red)',
      ],
      'function Late_Letter (C : Character) return Boolean': ["is (C > 'm')", "is (Character'Pos (C) >= 110)"],
      'function Half (X : Even) return Integer': ['is (X / 2)', 'is ((X + (X mod 2) * 5) / 2)'],
      'function Bits (X : Unsigned_8) return Natural': [
        'is (Nibbles (X and 15) + Nibbles (Shift_Right (X, 4)))',
        'is N : Natural := 0; begin for I in 0 .. 7 loop N := N + Natural (Shift_Right (X, I) and 1); end loop; return N; end',
      ],
      'procedure Order (A, B : in out Integer)': [
        'is C : constant Integer := A; begin if A > B then A := B; B := C; end if; end',
        "is C : constant Integer := A; begin A := Integer'Min (A, B); B := Integer'Max (C, B); end",
      ],
      'function Sum (N : Short_Short_Integer) return Integer': [
        'is S : Integer := 0; begin for I in 1 .. N loop S := S + 1; end loop; return S; end',
        'is (if N <= 0 then 0 else 1 + Sum (N - 1))',
      ],
      'function Late (N : Unsigned_8) return Unsigned_8': [
        'is S : Unsigned_8 := 0; begin for I in 1 .. N loop S := S + 1; end loop; return S; end',
        "is (Unsigned_8'Min (N, 254))",
      ],
      'function Real (X : Integer) return Boolean': ['is (Float (X) > 0.5)', 'is (X > 0)'],
      'function Handled (X : Integer) return Integer': [
        'is begin return 1 / X; exception when Constraint_Error => return 0; end',
        'is (if X = 0 then 0 else 1 / X)',
      ],
      'function Stateful (X : Integer) return Integer': ["is (Integer'Max (X, Counter))", "is (Integer'Max (X, 0))"],
      'function Changing (X : Unsigned_8) return Natural': ['is (Variable (X and 15))', 'is (0)'],
      'function Unchecked (X : Integer) return Integer': [
        'is pragma Suppress (All_Checks); begin return X + 1; end',
        "is (if X = Integer'Last then Integer'First else X + 1)",
      ],
      'function Length (S : String) return Natural': ["is (S'Length)", "is (S'Length)"],
    },
    `type Colour is (Red, Green, Blue);
     subtype Even is Integer with Dynamic_Predicate => Even mod 2 = 0;
     type Counts is array (Unsigned_8 range 0 .. 15) of Natural;
     Nibbles : constant Counts := (0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
     Variable : Counts := (others => 0);
     Counter : Integer := 0;`,
  );
  let result;
  beforeAll(async () => {
    result = await runDiff({ fuel: 10, solver_timeout: 100 }, sources, { flags: { 'diff-verbose': ['true'] } });
  });

  test.each([
    'Both_Fail (X)',
    'Third (X)',
    'Next (C)',
    'Late_Letter (C)',
    'Half (X)',
    'Bits (X)',
    'Order.1 (A, B)',
    'Order.2 (A, B)',
  ])('%s agrees', (program) => expect(result.records[program].result).toBe('agree'));

  test.each([
    ['Needle (X)', /^X = \d{15,}$/, 'returns 0', /^returns \d{15,}$/],
    ['Mean (A, B)', /./, /^raises constraint_error/, /^returns/],
    ['Guarded (X)', 'X = 77777', /^rejected/, 'returns 77777'],
    ['Deep (X)', 'X = 77777', /^raises assertion_error/, /^rejected/],
    ['Fails (X)', 'X = 9', /^raises program_error/, /^raises constraint_error/],
    // Past the fuel, so a sample finds it.
    ['Late (N)', 'N = 255', 'returns 255', 'returns 254'],
  ])('%s disagrees', (program, ...expected) => {
    const [inputs, subject, reference] = expected.map((each) => expect.stringMatching(each));
    expect(result.records[program]).toMatchObject({ result: 'disagree', difference: { inputs, subject, reference } });
  });

  test.each([
    ['Real (X)', 'a value of type float in left.real'],
    ['Handled (X)', 'an exception handler in left.handled'],
    ['Stateful (X)', 'the global variable left.counter in left.stateful'],
    ['Changing (X)', 'an array that is not a constant table in left.changing'],
    ['Unchecked (X)', 'arithmetic that can fail, with its check off in left.unchecked'],
    ['Length (S)', 'the type string, which is not discrete'],
  ])('%s is unsupported, and sampled', (program, reason) => {
    expect(result.records[program]).toMatchObject({ result: 'unsupported', reason, samples: 100 });
  });

  test('a loop or recursion past the fuel is undecided', () => {
    expect(result.records['Sum (N)']).toMatchObject({ result: 'out of fuel', samples: 100 });
  });

  test('the report has the disagreements first, shrunk, then the sizes and the symbolic results', () => {
    expect(result.status).toBe('FAIL');
    expect(result.tables[0].rows).toHaveLength(6);
    expect(result.tables.map(({ title }) => title.split(' (')[0])).toEqual([
      'Disagreements, shrunk',
      'Programs by size',
      'Programs',
    ]);
    const [, a, b] = /^Mean \(A, B\) with A = (\d+), B = (\d+)$/m.exec(result.output);
    expect(Number(a) + Number(b)).toBe(2 ** 31);
    expect(result.output).toMatch(/^Needle \(X\) with[^]*nx-ada case t 1\n[^]*Programs by size[^]*returns \(X \/ 3\)/);
  });

  test('samples miss the one input that the solver finds', async () => {
    const sampled = await runDiff({ oracle: 'run', operations: ['Needle'], samples: 20_000 }, sources);
    expect(sampled.records['Needle (X)']).toMatchObject({ result: 'agree on samples', samples: 20_000 });
    expect(sampled.notes).toEqual(['Sampled, not proved: each program ran on at most 20000 inputs.']);
  });
});

test('the solver follows the remainders of modular types, which newer compilers work out by multiplying', async () => {
  const byDivision = (type, divisor) => ({
    [`function By_${divisor} (X : ${type}) return ${type}`]: [
      `is (X mod ${divisor})`,
      `is (X - X / ${divisor} * ${divisor})`,
    ],
  });
  const sources = packages(
    {
      ...byDivision('Unsigned_8', 14),
      ...byDivision('Unsigned_32', 7),
      ...byDivision('Unsigned_64', 10),
      ...byDivision('Unsigned_64', 28),
      'function Times (X, Y : Prime) return Prime': [
        'is (X * Y)',
        'is (Prime (Long_Integer (X) * Long_Integer (Y) rem (2 ** 31 - 1)))',
      ],
      'function Rare (X : Unsigned_32) return Unsigned_32': [
        'is (X mod 1_000_003)',
        'is (if X = 77_777_777 then 0 else X mod 1_000_003)',
      ],
    },
    'type Prime is mod 2 ** 31 - 1;',
  );
  const { records, counts } = await runDiff({}, sources);
  expect(counts).toMatchObject({ agree: 5, disagree: 1, undecided: 0 });
  expect(records['Rare (X)'].difference).toMatchObject({ inputs: 'X = 77777777', subject: 'returns 777546' });
});

test('a question that times out fails the test, and is never stored', async () => {
  const sources = packages({
    'function Product (A, B : Unsigned_64) return Unsigned_64': [
      'is (A * B)',
      'is ((A and B) * (A or B) + (A and not B) * (B and not A))',
    ],
  });
  const result = await runDiff({ solver_timeout: 0.2, allow: ['out_of_fuel'], generate: { iterations: 2 } }, sources);
  expect(result).toMatchObject({ status: 'FAIL', repeatable: false, counts: { agree: 0, disagree: 0, undecided: 11 } });
  expect(result.message).toContain('allow: [timed out]');
  expect(result.records['Product (A, B)']).toMatchObject({ result: 'timed out', samples: 100 });
});

test('compares instances of generics from a library, with several solvers', async () => {
  const generic = (name, body) =>
    `generic type T is range <>; package ${name} is function Mid (A, B : T) return T is (${body}) with Pre => A in 0 .. B; end;`;
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr':
        'project Lib is package Compiler is for Default_Switches ("Ada") use ("-O2", "-gnatn"); end Compiler; end Lib;',
      'lib/fast.ads': generic('Fast', 'A + (B - A) / 2'),
      'lib/plain.ads': generic('Plain', 'T ((Long_Integer (A) + Long_Integer (B)) / 2)'),
      'lib/left.ads': 'with Fast; package Left is new Fast (Integer);',
      'lib/others_side.ads': 'with Plain; package Others_Side is package Inner is new Plain (T => Integer); end;',
      'tests/t/test.yaml': 'driver: diff\nsubject: Left\nreference: Others_Side.Inner\nworkers: 2\nlog: mid.jsonl',
    },
    { libraries: { lib: { project: 'lib/lib.gpr' } } },
  );
  const { t } = await workspace.run({ cores: 2 });
  expect(t).toMatchObject({ status: 'PASS', counts: { agree: 101, undecided: 0 }, notes: [], ran: { cores: 2 } });
  expect(logOf(workspace, 'mid')).toHaveLength(101);
});

test('under nx, --diff-log gets the log of a cached result too', async () => {
  const workspace = diffWorkspace(
    {},
    packages({ 'function Twice (X : Integer) return Integer': ['is (X + X)', 'is (2 * X)'] }),
  );
  for (const cached of [false, true]) {
    workspace.write({ 'programs.jsonl': '' });
    expect(await workspace.nx(['run-many', '-t', 'test', '--diff-log=programs.jsonl'])).toMatchObject({ exitCode: 0 });
    expect(workspace.results().t).toMatchObject({ cached, counts: { agree: 1, disagree: 0, undecided: 0 } });
    expect(recordsIn(workspace.read('programs.jsonl'))).toMatchObject([
      { test: 't', program: 'Twice (X)', result: 'agree' },
    ]);
  }
});
