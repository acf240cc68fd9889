import { propertyTest } from '../../support/models.js';
import { each, TestWorkspace } from '../../support/workspace.js';

const rowsOf = ({ tables }) => tables[0].rows.map(({ verdict, cells }) => [verdict, ...cells.slice(1, 4)].join(' '));

async function exportAndRun(workspace, ...words) {
  const exported = await workspace.command('nx-ada', ['case', ...words, '-o', 'case']);
  expect(exported).toMatchObject({ exitCode: 0 });
  return { exported, replay: await workspace.start(workspace.path(/(\S+)\s*$/.exec(exported.stdout)[1]), []) };
}

test('the examples pass, with values from the solver, from morphisms and from a generator', async () => {
  const results = await TestWorkspace.example('property_test').run();
  expect(Object.values(each(results, 'status'))).toEqual(Array(5).fill('PASS'));
  expect(each(results, 'counts')).toEqual({
    property_test__int_solved: { partitions: 7, passed: 7, failed: 0 },
    property_test__int_morphisms: { partitions: 7, passed: 7, failed: 0, edges: 29 },
    property_test__pair_solved: { partitions: 49, passed: 49, failed: 0 },
    property_test__pair_morphisms: { partitions: 49, passed: 49, failed: 0, edges: 406 },
    property_test__stack: { partitions: 6, passed: 6, failed: 0 },
  });
  expect(rowsOf(results.property_test__int_solved)).toEqual(
    expect.arrayContaining([
      'passed {negative, large, min} rejected all 1',
      'passed {negative, small} accepted all 10',
      'passed {positive, large} accepted 100',
    ]),
  );
});

test('a bug in a narrow partition, which 100,000 uniform inputs miss, is found, shrunk and exported', async () => {
  const workspace = new TestWorkspace({
    'tests/shared/sums.ads': `package Sums is
      subtype Wide is Long_Long_Integer;
      function Sum (X, Y : Integer) return Wide is
        (if Wide (X) + Wide (Y) = 123_456 and X mod 1000 = 7 and X > 50_000 then 0 else Wide (X) + Wide (Y))
        with Post => Sum'Result = Wide (X) + Wide (Y);
    end Sums;`,
    ...propertyTest(
      'narrow',
      'sources: ../shared\nwith: [Sums]\ninput: {X: Integer, Y: Integer}\nproperties: {total: X + Y = 123_456, seven: X mod 1000 = 7}\nrun: Sum (X, Y)\nseed: 5',
    ),
    'tests/uniform/test.yaml': 'driver: exec\nsources: ../shared',
    'tests/uniform/test.adb': `with Ada.Numerics.Discrete_Random; with Sums;
      procedure Test is
         package Ints is new Ada.Numerics.Discrete_Random (Integer);
         G : Ints.Generator;
         Result : Sums.Wide with Volatile;
      begin
         for I in 1 .. 100_000 loop Result := Sums.Sum (Ints.Random (G), Ints.Random (G)); end loop;
      end Test;`,
  });
  const { narrow, uniform } = await workspace.run();
  expect(uniform.status).toBe('PASS');
  expect(narrow).toMatchObject({ status: 'FAIL', counts: { partitions: 4, passed: 3, failed: 1 } });
  expect(narrow.message).toMatch(/\{total, seven\}.*failed postcondition.*X = 50007, Y = 73449.*seed 5/);
  expect(narrow.output).toContain('nx-ada case narrow 1');

  const { exported, replay } = await exportAndRun(workspace, 'narrow', '1');
  expect(exported.all).toContain('X = 50007, Y = 73449');
  expect(replay.all).toMatch(/X = +50007[^]*It is seven[^]*failed postcondition/);
});

test('acceptance and rejection are both checked, and only its own precondition rejects', async () => {
  const workspace = new TestWorkspace(
    propertyTest('verdicts', {
      declare: `type Kind is (Fine, Refused, Lenient, Strict, Nested, Faulty);
        function Inner (N : Integer) return Integer is (N) with Pre => N < 7;
        function Try (K : Kind; N : Integer) return Boolean is
          (case K is when Strict => N < 3, when Nested => Inner (N) = N, when Faulty => 10 / (N - 9) < 99, when others => True)
          with Pre => K /= Refused;`,
      input: { K: 'Kind', N: 'Integer range 0 .. 20' },
      properties: Object.fromEntries(
        ['fine', 'refused', 'lenient', 'strict', 'nested', 'faulty'].map((name) => [name, `K = ${name}`]),
      ),
      logic: 'exactly_one(fine, refused, lenient, strict, nested, faulty)',
      run: 'Try (K, N) -- a comment',
      expect: 'none(refused, lenient)',
    }),
  );
  const { verdicts } = await workspace.run();
  expect(verdicts).toMatchObject({ status: 'FAIL', counts: { partitions: 6, passed: 2, failed: 4 } });
  expect(verdicts.tables[0].rows.map(({ cells }) => cells.at(-1))).toEqual([
    '',
    '',
    expect.stringMatching(/accepted a value that it must reject; K = LENIENT, N = 0$/),
    expect.stringMatching(/rejected a value that it must accept.*N = 3$/),
    expect.stringMatching(/run failed.*failed precondition.*N = 7$/),
    expect.stringMatching(/run failed.*divide by zero.*N = 9$/),
  ]);
});

test('every kind of scalar keeps its real range, and a predicate that the solver cannot read still sorts values', async () => {
  const workspace = new TestWorkspace(
    propertyTest('scalars', {
      with: ['Interfaces'],
      declare: `subtype Mid is Integer range 1_000_000 .. 1_000_010;
        Mask : constant := 16#FF#;
        function Prime (N : Natural) return Boolean is (N > 1 and (for all D in 2 .. N - 1 => N mod D /= 0)) with Ghost;`,
      input: { U: 'Unsigned_64', N: 'Natural range 0 .. 30', X: 'Integer', B: 'Boolean' },
      properties: { wraps: 'U + 10 < U', low: '(U and Mask) = 3', prime: 'Prime (N)', mid: 'X in Mid', b: 'B' },
      logic: 'not (wraps and low)',
      where: 'all(wraps, mid, b)',
      run: "Unsigned_64'Image (U)",
      exhaustive: true,
    }),
  );
  const { scalars } = await workspace.run();
  expect(scalars.message).toBe('');
  expect(rowsOf(scalars)).toEqual([
    `passed {wraps, prime, mid, b} accepted all ${10 * 10 * 11}`,
    `passed {wraps, mid, b} accepted all ${10 * 21 * 11}`,
  ]);
});

test('values of any type shrink through morphisms, which may change a length or store a component', async () => {
  const workspace = new TestWorkspace(
    propertyTest('text', {
      declare: `type Box is record Code : Integer; end record;
        function Get (B : Box) return Integer is (B.Code);
        procedure Put (B : in out Box; N : Integer) is begin B.Code := N; end Put;`,
      models: {
        sign: {
          input: { X: 'Integer' },
          properties: { neg: 'X < 0' },
          morphisms: { flip: { contract: 'add(neg); remove(neg) if neg', apply: 'X := -1 - X' } },
        },
      },
      input: {
        S: { type: 'String', generator: 'Arbitrary.Text (0, 20)' },
        B: { type: 'Box', generator: '(Code => Arbitrary.Int)', image: "Get (B)'Image" },
      },
      embed: { b: { model: 'sign', at: 'Get (B)', set: 'Put (B, Part)' } },
      properties: { empty: "S'Length = 0" },
      morphisms: {
        grow: { contract: 'remove(empty)', apply: 'S := S & Arbitrary.Text (1, 3)' },
        drop: { contract: 'add(empty)', apply: 'S := ""' },
      },
      products: [['b', 'grow']],
      where: 'b.neg',
      run: "(for all C of S => C /= 'z')",
    }),
  );
  const { text } = await workspace.run();
  expect(text).toMatchObject({ status: 'FAIL', counts: { partitions: 2, failed: 1, edges: 8 } });
  expect(text.message).toContain('S = "z", B = -1 ');
  expect(text.tables[1].rows.map(({ verdict }) => verdict)).toEqual(Array(8).fill('passed'));
  const { replay } = await exportAndRun(workspace, 'text', 'edge', '4');
  expect(replay).toMatchObject({
    exitCode: 0,
    all: expect.stringMatching(/B = -\d+[^]*Morphism b.flip then grow\nS = ".+"\nB = +\d+$/),
  });
});

test('the exhaustive mode walks every choice of a generator, and a hang ends the test', async () => {
  const workspace = new TestWorkspace({
    ...propertyTest('orders', {
      declare: `function Make return Arbitrary.Integers is
          L : constant Arbitrary.Integers := Arbitrary.Shuffle ([1, 2, 3, 4, 5]);
        begin Arbitrary.Assume (L (1) /= 1); return L; end Make;`,
      input: { L: { type: 'Arbitrary.Integers', generator: 'Make' } },
      run: 'Arbitrary."/=" (L, [3, 5, 1, 4, 2])',
      exhaustive: true,
      samples: 1,
    }),
    ...propertyTest('hangs', {
      declare: 'procedure Spin (F : Long_Float) is begin while F < 0.0 loop null; end loop; end Spin;',
      input: { F: { type: 'Long_Float', generator: 'Arbitrary.Real (-1.0, 1.0)' } },
      run: 'Spin (F)',
      case_timeout: 0.5,
    }),
  });
  const { orders, hangs } = await workspace.run();
  expect(orders.message).toMatch(/L = \[ *3, +5, +1, +4, +2\]/);
  expect(rowsOf(orders)).toEqual([`failed {} accepted all ${120 - 24}`]);
  expect(hangs).toMatchObject({ status: 'FAIL', message: expect.stringMatching(/no answer within 0.5 s; F = -/) });
});

test('among many properties, a partition gets exactly its own values', async () => {
  const names = Array.from({ length: 60 }, (_, value) => `over${value}`);
  const workspace = new TestWorkspace(
    propertyTest('many', {
      input: { X: 'Integer' },
      properties: Object.fromEntries(names.map((name, value) => [name, `X > ${10 * value}`])),
      logic: names.slice(1).map((name, index) => `${name} -> ${names[index]}`),
      where: 'over57',
    }),
  );
  const { many } = await workspace.run();
  expect(many.tables[0].rows.map(({ verdict, cells }) => `${verdict} ${cells[3]}`)).toEqual([
    'passed 100',
    'passed all 10',
    'passed all 10',
  ]);
});
