import fc from 'fast-check';
import { compute } from '#src/drivers/diff/symbolic/arithmetic.js';
import { narrowed } from '#src/drivers/diff/symbolic/bounds.js';
import { OPERATORS } from '#src/drivers/diff/symbolic/operators.js';
import { spanning, wrapped } from '#src/drivers/diff/symbolic/range.js';
import { evaluator, Terms } from '#src/drivers/diff/symbolic/terms.js';
import { crossCheck } from './support/cross-check.js';

test('the evaluator predicts what compiled code does, on 300 programs over random functions', async () => {
  const tally = await crossCheck({
    seed: 7,
    functions: 33,
    iterations: 15,
    subIterations: 18,
    samples: 20,
    solverStride: 5,
  });
  expect(tally.mismatches).toEqual([]);
  expect(tally.undecided).toEqual({});
  expect(tally.programs).toBeGreaterThanOrEqual(300);
  expect(tally.throughZ3).toBeGreaterThan(60);
  for (const ending of ['returns', 'rejected', 'raises constraint_error', 'raises assertion_error'])
    expect(tally.endings[ending]).toBeGreaterThan(100);
});

test('folding keeps the value of a term, and its range holds that value', () => {
  const small = fc.bigInt(-9n, 9n);
  const bounded = fc.oneof(fc.constantFrom([0n, 0n, 1n], [0n, 1n, 1n]), fc.tuple(small, small, small));
  const step = fc.tuple(
    fc.constantFrom(...Object.keys(OPERATORS), 'if', 'wrap', 'constant'),
    fc.nat(),
    fc.nat(),
    fc.nat(),
  );
  const check = (starts, steps) => {
    const terms = new Terms();
    const made = starts.map((three, index) => {
      const [low, value, high] = three.toSorted((a, b) => Number(a - b));
      return [terms.input(String(index), { low, high }), value];
    });
    for (const [op, ...picks] of steps) {
      const [[a, x], [b, y], [c, z]] = picks.map((pick) => made[pick % made.length]);
      const layout = { bits: 1 + (picks[1] % 4), signed: picks[2] % 2 === 0 };
      const isUndefined =
        (/^(\/|rem|mod)$/.test(op) && y === 0n) || (/^(<<|>>)$/.test(op) && (b.low < 0n || b.high > 9n));
      if (op === 'constant') made.push([terms.constant(BigInt(picks[0] % 2)), BigInt(picks[0] % 2)]);
      else if (op === 'wrap') made.push([terms.wrap(a, layout), wrapped(x, layout)]);
      else if (op === 'if') made.push([terms.if(terms.apply('=', a, terms.false), b, c), x === 0n ? y : z]);
      else if (!isUndefined) made.push([terms.apply(op, a, b), OPERATORS[op].apply(x, y)]);
    }
    const values = evaluator(made.map(([term]) => term))((name) => made[name][1]);
    return made.every(([{ low, high }, value], index) => values[index] === value && low <= value && value <= high);
  };
  fc.assert(
    fc.property(
      fc.array(bounded, { minLength: 1, maxLength: 3 }),
      fc.array(step, { size: 'medium', maxLength: 14 }),
      check,
    ),
    {
      seed: 1,
      numRuns: 5000,
    },
  );
});

test('a product with a reciprocal is taken for a remainder only where it is one', () => {
  const byte = { bits: 8, signed: false };
  let recognised = 0;
  const check = (high, divisor, before, after, error) => {
    const terms = new Terms();
    const step = (operator, a, b) => compute(terms, operator, byte, a, terms.constant(BigInt(b))).value;
    const factor = Math.min(255, Math.max(1, Math.ceil(2 ** (8 + after + before) / divisor) + error));
    const x = terms.input('x', { low: 0n, high: BigInt(high) });
    const multiple = step('*', step('>>', step('h*', step('>>', x, before), factor), after), divisor);
    const { value } = compute(terms, '-', byte, x, multiple);
    if (value.op === 'rem') recognised++;
    const valueAt = evaluator([value]);
    return Array.from({ length: high + 1 }).every(
      (_, n) =>
        Number(valueAt(() => BigInt(n))[0]) === ((n - (((n >> before) * factor) >> (8 + after)) * divisor) & 255),
    );
  };
  const between = (min, max) => fc.integer({ min, max });
  fc.assert(fc.property(between(1, 255), between(2, 40), between(0, 2), between(0, 4), between(-1, 1), check), {
    seed: 1,
    numRuns: 2000,
  });
  expect(recognised).toBeGreaterThan(50);
});

test('a comparison narrows two ranges to the values that can give its result', () => {
  const range = fc.tuple(fc.bigInt(-3n, 3n), fc.bigInt(0n, 3n)).map(([low, size]) => ({ low, high: low + size }));
  const valuesOf = ({ low, high }) => Array.from({ length: Number(high - low) + 1 }, (_, step) => low + BigInt(step));
  const signs = { '<': [-1], '<=': [-1, 0], '>': [1], '>=': [0, 1], '==': [0], '!=': [-1, 1] };
  const check = (operator, holds, a, b) => {
    const pairs = valuesOf(a)
      .flatMap((x) => valuesOf(b).map((y) => [x, y]))
      .filter(([x, y]) => signs[operator].includes(Math.sign(Number(x - y))) === holds);
    const hulls = pairs.length > 0 ? [0, 1].map((side) => spanning(...pairs.map((pair) => pair[side]))) : undefined;
    expect(narrowed(operator, holds, a, b)).toEqual(hulls);
  };
  fc.assert(fc.property(fc.constantFrom(...Object.keys(signs)), fc.boolean(), range, range, check), {
    seed: 1,
    numRuns: 1000,
  });
});
