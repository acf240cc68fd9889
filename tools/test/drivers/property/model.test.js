import { solutionsOf } from '#src/drivers/property/logic/partitions.js';
import { PartitionGraph } from '#src/drivers/property/model/graph.js';
import { readModel } from '#src/drivers/property/model/read-model.js';
import { propertySchema } from '#src/drivers/property/settings.js';
import { readSettings, readTestYaml } from '#src/suite/test-yaml.js';

function read(text) {
  const yaml = readTestYaml(Buffer.from(`driver: property\n${text}`), 'test.yaml');
  return readModel(readSettings(yaml, propertySchema), yaml);
}

function graphOf(text) {
  const model = read(text);
  return new PartitionGraph(model, solutionsOf(model.logic, model.properties.length, 'test'));
}

const FLAG = `
models:
  flag:
    input: {B: {type: Boolean, generator: Wanted.on}}
    properties: {on: B}
  switch:
    input: {B: Boolean}
    properties: {on: B}
    morphisms:
      up: {contract: set(on), apply: "B := True"}
      down: {contract: clear, apply: "B := False"}
input: {L: Boolean, R: Boolean}
`;
const SWITCHES = `${FLAG}embed: {l: {model: switch, at: L}, r: {model: switch, at: R}}\n`;
const edgesOf = (text) => graphOf(text).edges.map(({ from, to, morphism }) => `${from} ${morphism.name} ${to}`);

test('a lifted morphism leaves the other tags alone', () => {
  const edges = edgesOf(SWITCHES);
  expect(edges).toHaveLength(16);
  expect(edges).toEqual(expect.arrayContaining(['11 l.down 01', '01 l.up 11', '11 r.down 10']));
});

test('products connect partitions that a linking formula keeps apart', () => {
  const linked = `${SWITCHES}logic: l.on <-> r.on\n`;
  expect(() => graphOf(linked)).toThrow('no morphisms lead from {l.on, r.on} to {}');
  expect(() => graphOf(`${linked}products: [[l.down, r]]`)).toThrow('no morphisms lead from {} to {l.on, r.on}');
  expect(edgesOf(`${linked}products: [[l, r]]`)).toEqual(
    expect.arrayContaining(['00 l.up then r.up 11', '11 l.down then r.down 00']),
  );
});

test("an embedded model's generator serves the input that it describes", () => {
  const { inputs } = read(`${FLAG}embed: {l: {model: flag, at: L}, r: {model: flag, at: R}}`);
  expect(inputs.map(({ generator }) => generator.text)).toEqual(['Nx_Wants (1)', 'Nx_Wants (2)']);
});

const ONE = 'input: {X: Integer}\nproperties: {neg: X < 0}\n';

test.each([
  [`${ONE}logic:\n  - neg\n  - nag`, 'test.yaml:6: logic.1: there is no property "nag"'],
  [`${ONE}expect: neg`, 'there is no "run"'],
  ['input: {}', 'at least one input'],
  ['input: {"X; Y": Integer}', 'an Ada identifier'],
  ['input: {X: Integer}\nproperties: {not: X < 0}', 'no word of the formula language'],
  ['input: {X: {type: T, generator: Make (Wanted.nag)}}\nproperties: {neg: X < 0}', 'did you mean "neg"'],
  [`${FLAG}embed: {l: {model: flog, at: L}}`, 'there is no model "flog"'],
  [`${FLAG}embed: {l: {model: flag, at: {C: L}}}`, 'a mapping with the keys B'],
  [`${FLAG}embed: {l: {model: switch, at: L, morphisms: [op]}}`, 'there is no morphism "op"'],
  [`${FLAG}embed: {l: {model: switch, at: L, morphisms: [up]}}`, 'no morphisms lead from {l.on} to {}'],
  [`${FLAG}embed: {l: {model: flag, at: L}, r: {model: switch, at: R}}`, 'it cannot name Wanted'],
  [`${SWITCHES}properties: {l.on: L}`, 'an embedded model has this name too'],
  [`${ONE}models: {m: {input: {X: T}, embed: {a: {model: m, at: X}}}}\nembed: {a: {model: m, at: X}}`, 'embeds itself'],
  [`${ONE}morphisms: {m: {contract: has(false), apply: "null"}}`, 'no morphism leads from a partition'],
  [`${ONE}morphisms: {m: {contract: "branches(keep | clear)", apply: "null"}}`, 'its branches give both {neg} and {}'],
])('a faulty model is refused before anything is built: %#', (text, message) => {
  expect(() => graphOf(text)).toThrow(message);
});

describe('a model past a limit is refused', () => {
  const many = (count, entry) => JSON.stringify(Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n))));
  const properties = (count) => `input: {X: Integer}\nproperties: ${many(count, (n) => [`p${n}`, 'X = 0'])}\n`;
  const morphisms = (count) => `morphisms: ${many(count, (n) => [`m${n}`, { contract: 'keep', apply: 'null' }])}\n`;
  const chain = (embed) =>
    `input: {X: Integer}\nembed: {a: {model: m39, at: X}}\nmodels: ${many(40, (n) => [
      `m${n}`,
      { input: { X: 'Integer' }, ...(n > 0 ? { embed: embed(`m${n - 1}`) } : { properties: { p: 'X = 0' } }) },
    ])}`;
  const all = `[${Array.from({ length: 101 }, (_, n) => `m${n}`)}]`;

  test.each([
    ['more properties than the limit of 1000', properties(1001)],
    [
      'more models are embedded than the limit of 1000',
      chain((model) => ({ a: { model, at: 'X' }, b: { model, at: 'X' } })),
    ],
    ['grows past the limit of 50000 characters', chain((model) => ({ a: { model, at: 'X + X' } }))],
    ['more morphisms than the limit of 10000', `${properties(1)}${morphisms(101)}products: [[${all}, ${all}]]`],
    ['16384 partitions times 62 morphisms is over the limit', properties(14) + morphisms(62)],
  ])('%s', (message, text) => expect(() => graphOf(text)).toThrow(message));
});
