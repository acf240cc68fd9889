import { propertyTest } from '../../support/models.js';
import { TestWorkspace } from '../../support/workspace.js';

const SIGN = 'input: {X: Integer}\nproperties: {neg: X < 0}\n';

async function errorOf(yaml) {
  const { model } = await new TestWorkspace(propertyTest('model', yaml)).run();
  expect(model.status).toBe('ERROR');
  return model;
}

test('a wrong logic is reported both ways, and so is a predicate that raises or that the solver misreads', async () => {
  const { output, counts } = await errorOf(`declare: |
  type Odd is range 0 .. 9;
  function "<" (L, R : Odd) return Boolean is (Integer (L) > Integer (R));
input: {X: Integer, N: Odd}
properties: {neg: X < 0, big: X > 5, some: X /= 987_654_321, low: N < 3}
logic: [some]`);
  expect(output).toMatch(
    /test.yaml:7: logic.0: wrong logic: a value lies in no partition.*breaks some\n +X = 987654321/,
  );
  expect(output).toContain('wrong logic: no value inhabits the partition {neg, big, some, low}');
  expect(output).toContain('properties.low: wrong property: the solver and the compiled predicate disagree');
  expect(counts).toEqual({ partitions: 8, passed: 0, failed: 8 });
  const { message } = await errorOf('input: {X: Integer}\nproperties: {small: 100 / X > 3}');
  expect(message).toMatch(/properties.small: wrong property: .*divide by zero; X = 0/);
});

test('a predicate that the solver reads too narrowly cannot hide values from a partition', async () => {
  const { message } = await errorOf(`declare: |
  type T is range 0 .. 1000;
  function "<" (L, R : T) return Boolean is (Integer (L) < Integer (R) or Integer (L) > 900);
input: {X: T}
properties: {low: X < 3}
where: low
run: Integer (X) < 3`);
  expect(message).toContain('properties.low: wrong property');
});

test('a wrong generator is not taken for wrong code', async () => {
  const { output } = await errorOf(`input:
  S: {type: String, generator: "(if Wanted.long then raise Arbitrary.Retry elsif Wanted.empty then \\"\\" else Arbitrary.Text (0, 9))"}
properties: {empty: "S'Length = 0", long: "S'Length > 9"}
logic: not (empty and long)
run: S'Length < 5`);
  expect(output).toMatch(/input.S.generator: wrong generator: asked for \{\}, it made \{empty\}\n +S = ""/);
  expect(output).toContain('wrong generator: the generator still asked to retry after 100 tries');
});

test('a wrong morphism is shown with both values and all three descriptions', async () => {
  const { message, notes } = await errorOf(`${SIGN}morphisms:
  never: {contract: has(false), apply: "null"}
  lower: {match: not neg, contract: add(neg), apply: "X := -X"}
  reset: {contract: clear, apply: "X := 1"}`);
  expect(message).toContain(
    'morphisms.lower: wrong morphism: lower took {} to {}, and its contract says {neg}; from X = 0; to X = 0',
  );
  expect(notes).toEqual(['Never applied, because they lead to no partition: never.']);
});

test.each([
  [`${SIGN}logic: [neg, not neg]`, 'test.yaml:4: logic: the logic has no solution'],
  [`${SIGN}logic: neg\nwhere: not neg`, 'test.yaml:5: where: no solution of the logic satisfies it'],
  ["declare: 'type Link is access Integer;'\ninput: {F: Link}", 'An input needs a generator'],
  ['input: {X: Integer}\nproperties:\n  big: X > Limit', 'test.yaml:4: properties.big: "Limit" is undefined'],
  [`${SIGN}exhaustive: true`, 'the values of {neg} cannot be listed'],
])('a model that cannot be tested is an error: %#', async (yaml, expected) => {
  expect((await errorOf(yaml)).message).toContain(expected);
});
