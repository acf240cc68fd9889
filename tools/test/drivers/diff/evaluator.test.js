import fc from 'fast-check';
import { OPERATORS } from '#src/drivers/diff/symbolic/operators.js';
import { wrapped } from '#src/drivers/diff/symbolic/range.js';
import { evaluator, Terms } from '#src/drivers/diff/symbolic/terms.js';
import { readStatement } from '#src/drivers/diff/gimple/statements.js';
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

test.each([
  '_1 = *p_2(D);',
  '_1 = MEM[(integerD.1 *)&xD.2];',
  '_1 ={v} xD.2;',
  '_1 = VIEW_CONVERT_EXPR<floatD.3>(_2);',
  '_1 = _2 * 1.0e+0;',
  '_1 = BIT_FIELD_REF <xD.2, 8, 0>;',
  '__asm__ __volatile__("nop");',
])('%s is not taken for a statement that is understood', (text) => {
  expect(readStatement(text)).toEqual({ kind: 'unknown', text });
});
