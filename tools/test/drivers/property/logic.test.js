import fc from 'fast-check';
import { AmbiguousContract, resultOf } from '#src/drivers/property/logic/contract.js';
import { holds } from '#src/drivers/property/logic/formula.js';
import { solutionsOf } from '#src/drivers/property/logic/partitions.js';
import { BadSyntax, parseContract, parseFormula } from '#src/drivers/property/logic/syntax.js';
import { formulaText, modelCases } from '../../support/models.js';

const namesOf = (list) => new Map(list.map((name, index) => [name, index]));
// Each begins like a word of the language.
const VARIABLES = ['note', 'order', 'all', 'truest'];
const names = namesOf(VARIABLES);
const everyDescription = Array.from({ length: 16 }, (_, number) => (15 - number).toString(2).padStart(4, '0'));
const solve = (text) => solutionsOf(parseFormula(text, names), 4, 'test');

test.each(modelCases)('the model $name has $count solutions', ({ vars, logic, count, solutions, ...model }) => {
  const read = (formula) => parseFormula(formulaText(formula), namesOf(vars));
  const found = solutionsOf(read(logic), vars.length, 'test');
  expect(new Set(found).size).toBe(count);
  if (solutions) {
    const described = solutions.map((truths) => vars.map((name) => Number(truths.includes(name))).join(''));
    expect(found.toSorted()).toEqual(described.sort());
  }
  if (model.expect) expect(found.filter((each) => holds(read(model.expect), each))).toHaveLength(model.expectTrueCount);
});

test('the solutions of any formula are the true rows of its truth table', () => {
  const { formula } = fc.letrec((tie) => ({
    formula: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(true, false, ...VARIABLES),
      fc.record({ not: tie('formula') }),
      ...['implies', 'iff', 'xor'].map((key) => fc.record({ [key]: fc.tuple(tie('formula'), tie('formula')) })),
      ...['all', 'some', 'none', 'exactlyOne', 'atMostOne'].map((key) =>
        fc.record({ [key]: fc.array(tie('formula'), { maxLength: 3 }) }),
      ),
    ),
  }));
  const truth = (part, row) => {
    if (typeof part !== 'object') return typeof part === 'string' ? row[names.get(part)] === '1' : part;
    const [[operator, operands]] = Object.entries(part);
    const values = [operands].flat().map((operand) => truth(operand, row));
    const [[a, b], count] = [values, values.filter(Boolean).length];
    const lists = {
      all: count === values.length,
      some: count > 0,
      none: count === 0,
      exactlyOne: count === 1,
      atMostOne: count < 2,
    };
    return { not: !a, implies: !a || b, iff: a === b, xor: a !== b, ...lists }[operator];
  };
  const agrees = (each) => expect(solve(formulaText(each))).toEqual(everyDescription.filter((row) => truth(each, row)));
  fc.assert(fc.property(formula, agrees), { seed: 1, numRuns: 300 });
});

test.each([
  ['not note and order', '(not note) and order'],
  ['note or order and all', 'note or (order and all)'],
  ['note xor order or all', 'note xor (order or all)'],
  ['note -> order xor all', 'note -> (order xor all)'],
  ['note implies order -> all', 'note -> (order -> all)'],
  ['note iff order -> all', 'note <-> (order -> all)'],
])('%s reads as %s', (bare, bracketed) => {
  expect(solve(bare)).toEqual(solve(bracketed));
});

test('a bad formula, or one past a limit, is refused with its cause', () => {
  expect(() => solve('note and oder')).toThrow('no property "oder" (did you mean "order"?), at character 10');
  expect(() => solve('note &')).toThrow('at character 6');
  for (const deep of ['('.repeat(100_000), `${'not '.repeat(501)}note`, Array(20_000).fill('note').join(' xor ')])
    expect(() => solve(deep)).toThrow('nested too deeply: the limit is 500');
  expect(() => parseContract(`${'branches('.repeat(501)}keep${')'.repeat(501)}`, names)).toThrow('nested too deeply');
  expect(solve(`${'not '.repeat(500)}note`)).toEqual(solve('note'));
  expect(() => solutionsOf(parseFormula('true', names), 1000, 'test')).toThrow('the limit of 100000 for 1000');
  expect(() => solutionsOf(parseFormula('last xor last', new Map([['last', 39]])), 40, 'test')).toThrow('dead ends');
  expect(() => solutionsOf(parseFormula('true', names), 64, 'test')).toThrow('more solutions than the limit');
});

test.each([
  ['keep', '1010', '1010'],
  ['add(order); remove(note, all)', '1010', '0100'],
  ['add(order); clear;', '1010', '0000'],
  ['set(truest)', '1010', '0001'],
  ['remove(note); has(note, all); add(order) if note; add(truest) if not note', '1010', '0110'],
  ['has(note, order)', '1010', undefined],
  ['has_none(order, all)', '1010', undefined],
  ['add(truest); branches(has(order); clear | has(note); remove(all) | remove(all))', '1010', '1001'],
  ['branches(has(order) | has(truest))', '1010', undefined],
])('the contract %s takes %s to %s', (text, input, output) => {
  expect(resultOf(parseContract(text, names), input)).toBe(output);
});

test('branches that apply together must agree', () => {
  expect(() => resultOf(parseContract('branches(add(note) | keep)', names), '0000')).toThrow(AmbiguousContract);
});

test.each([
  ['formula', (text) => solve(text), 'not and or xor -> <-> iff all some exactly_one true'],
  ['contract', (text) => resultOf(parseContract(text, names), '1010'), 'add set clear keep has branches if not ; |'],
])('any text is a %s, or is refused with our own error', (_, use, words) => {
  const word = fc.constantFrom(...words.split(' '), '(', ')', ',', 'note', 'order');
  const check = (some) => {
    try {
      use(some.join(' '));
    } catch (error) {
      if (!(error instanceof BadSyntax || error instanceof AmbiguousContract)) throw error;
    }
  };
  fc.assert(fc.property(fc.array(fc.oneof({ arbitrary: word, weight: 20 }, fc.string({ unit: 'binary' }))), check), {
    seed: 1,
    numRuns: 2000,
  });
});
