import { tokenize } from '#src/ada/tokens.js';
import { expand } from '#src/drivers/trace/cases/expand.js';
import { fewestCases } from '#src/drivers/trace/cases/foresee.js';
import { caseOf } from '#src/drivers/trace/cases/spaces.js';
import { caseText, Forms } from '#src/drivers/trace/cases/steps.js';
import { parseTrace } from '#src/drivers/trace/language/parse.js';
import { TraceError } from '#src/drivers/trace/language/trace-error.js';
import fc from 'fast-check';

const spaceOf = (text) => expand('t', parseTrace(text, 5), new Forms(), new Map());
function casesOf(text) {
  const space = spaceOf(text);
  return Array.from({ length: space.count }, (_, index) => caseText(caseOf(space, index + 1)));
}

test.each([
  ['1 + 2 * 3 - -2 ** 2', '11'],
  ['mk_(-7 div 2, -7 rem 2, -7 mod 2, 7 mod -2, abs -3, floor -1.5, 0x1F)', '(-3, -1, 1, -1, 3, -2, 31)'],
  ['[6 / 3, 1 / 4, 2.0, 1e21, 1.5 + 1, 2 ** -1]', '[2, 0.25, 2.0, 1.0e+21, 2.5, 0.5]'],
  [
    '[1 < 2 and not 2 <= 1, false => 1 div 0 = 1, true or false <=> false, 1 = 1.0, 2 > 3, 2 >= 2]',
    '[True, True, False, True, False, True]',
  ],
  ['({1,...,5} \\ {2} union {9}) inter {x * x | x in set {1,...,3} & x <> 1}', '[4, 9]'],
  ['[{1} subset {1}, {1} psubset {1}, 1 in set {}, 1 not in set {}]', '[True, False, False, True]'],
  ['mk_(card power {1, 2, 3}, dunion {{1}, {2}}, dinter {{1, 2}, {2}})', '(8, [1, 2], [2])'],
  [
    'let s = [3, 1, 3] in mk_(hd s, tl s, len s, elems s, inds s, s(2), s(2,...,9))',
    '(3, [1, 3], 3, [1, 3], [1, 2, 3], 1, [1, 3])',
  ],
  ['reverse conc ["ab", "c"] ^ [\'"\']', '"cba"""'],
  ['mk_("", "\\n", nil, <P.Red>).#2', "[Character'Val (10)]"],
  [
    'let m = {1 |-> 2} munion {x |-> 0 | x in set {3}} ++ {1 |-> 5} in mk_(m, dom m, rng m, m(1))',
    '([1 => 5, 3 => 0], [1, 3], [0, 5], 5)',
  ],
  ['[a + b | mk_(a, b) in seq [mk_(1, 2), 7, mk_(3, 4)]]', '[3, 7]'],
  ['if 1 > 2 then 1 elseif 2 > 1 then iota x in set {1, 2} & x > 1 else 3', '2'],
  [
    '[forall x in set {1, 2}, y in set {3} & x < y, exists x : bool & x, exists1 x, y in set {1, 2} & x = y]',
    '[True, True, False]',
  ],
])('%s is %s', (expression, value) => {
  expect(casesOf(`let v = ${expression} in Op (v)`)).toEqual([`Op (${value})`]);
});

test('a name is replaced only where Ada would read it as a value', () => {
  expect(casesOf(`let n = -1 in -- note\n P.N (N => n, R.N, T'N, "n )", ')', 2 * N, nn)`)).toEqual([
    `P.N (N => -1, R.N, T'N, "n )", ')', 2 * (-1), nn)`,
  ]);
});

test.each([
  ['A;', 'a call'],
  ['||(A)', 'Expected'],
  ['let x = 1 div 0 in A', 'division by zero'],
  ['let x in set 3 in A', 'expected a set, but found 3'],
  ['let x in set {1} be st x in A', 'true or false'],
  ['let [a] = [1, 2] in A', 'fits the pattern'],
  ['let m = {1 |-> 2, 1 |-> 3} in A', 'two values'],
  ['let x in set {1,...,10 ** 12} in A', 'limit of 1000000 members'],
  ['let a, b, c in set {1,...,1000} in A', 'combinations'],
  ['let x in set {1,...,6000} in let y = x + 0.5 in A (y)', 'different calls'],
  ['(A | B){60}', '2^53'],
  ['A{0,999999999}', 'steps'],
  [`${'('.repeat(20_000)}A`, 'nested too deeply'],
  [`${'(A; '.repeat(300)}A${')'.repeat(300)}`, 'the limit is 300 levels'],
  [`let x = 1${' + 1'.repeat(5000)} in A`, 'the limit is 300 levels'],
  [`let x = 1${', x = [x]'.repeat(301)} in A`, 'the limit is 300 levels'],
  [`let x = 1${', x = [x, x]'.repeat(60)} in A`, 'limit of 10000000 members'],
  ['let s = {1,...,99999} in let x in set s be st s subset {} in A', 'limit of 100000000 operations'],
  ['let x = floor 1e999 in A', 'too large'],
  ['let x = (2 ** 4000) ** 4000 in A', 'overflows'],
])('%# is refused', (text, message) => {
  expect(() => spaceOf(text)).toThrow(message);
});

test('a trace may be nested right up to the limit', () => {
  expect(casesOf(`${'(A; '.repeat(299)}A${')'.repeat(299)}`)).toEqual([Array(300).fill('A').join('; ')]);
  expect(casesOf(`let x = ${'['.repeat(298)}1${']'.repeat(298)} in A (x)`)[0]).toHaveLength(601);
});

test('too many cases or bindings are foreseen, with no expansion', () => {
  const fewest = (text) => fewestCases(parseTrace(text, 5), new Map());
  expect(fewest('let a in set {1,...,4000} in let b in set {1,...,4000} in let c in set {a, b} in A')).toBe(16_000_000);
  expect(fewest('let a in set {1,...,4000} in let b in set {1,...,4000} in (A | B)')).toBe(32_000_000);
  expect(fewest('let a, b in set {1,...,4000} be st a = b in A')).toBe(0);
  expect(() => fewest('let a in set {1,...,9999} in let b in set {1,...,9999} in A')).toThrow('combinations');
});

test('a binding too large to keep in memory is indexed all the same', () => {
  const space = spaceOf('let a in set {1,...,30} in let b in set {1,...,300} be st b > a in Op (a, b)');
  expect(space.count).toBe(30 * 300 - 465);
  expect([space.count, 300, 1].map((number) => caseText(caseOf(space, number)))).toEqual([
    'Op (30, 300)',
    'Op (2, 3)',
    'Op (1, 2)',
  ]);
});

// The model lists every case, where the product only counts and indexes them.
const product = (lists) =>
  lists.reduce((firsts, list) => list.flatMap((last) => firsts.map((first) => [...first, last])), [[]]);
const orders = (items) =>
  items.length === 0
    ? [[]]
    : items.flatMap((item, index) => orders(items.toSpliced(index, 1)).map((rest) => [item, ...rest]));
const joined = (rows) => rows.map((row) => row.join('; '));
const texts = (parts, between) => parts.map(({ text }) => text).join(between);
const variants = (parts) => product(parts.map(({ cases }) => cases));

function traces(depth) {
  const call = fc.constantFrom('A', 'B (1)', 'C.D').map((text) => ({ text, cases: [text] }));
  if (depth === 0) return call;
  const inner = traces(depth - 1);
  const parts = fc.array(inner, { minLength: 2, maxLength: depth === 1 ? 3 : 2 });
  return fc.oneof(
    call,
    parts.map((all) => ({ text: `(${texts(all, ' | ')})`, cases: all.flatMap(({ cases }) => cases) })),
    parts.map((all) => ({ text: `(${texts(all, '; ')})`, cases: joined(variants(all)) })),
    parts.map((all) => ({
      text: `||(${texts(all, ', ')})`,
      cases: orders([...all.keys()]).flatMap((order) =>
        joined(variants(all).map((row) => order.map((index) => row[index]))),
      ),
    })),
    fc.tuple(inner, fc.nat(1), fc.nat(1)).map(([body, from, more]) => ({
      text: `(${body.text}{${from},${from + more}})`,
      cases: [from, from + 1]
        .slice(0, more + 1)
        .flatMap((times) => (times === 0 ? ['skip'] : joined(variants(Array(times).fill(body))))),
    })),
    inner.map((body) => ({ text: `(let x in seq [2, 1] in ${body.text})`, cases: [...body.cases, ...body.cases] })),
  );
}

test('any trace has the cases that listing them one by one gives', () => {
  const property = fc.property(traces(3), ({ text, cases }) => {
    expect(casesOf(text)).toEqual(cases);
    expect(fewestCases(parseTrace(text, 5), new Map())).toBeLessThanOrEqual(cases.length);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('any text is a trace or a TraceError', () => {
  const words = 'let x in set seq be st = { } [ ] ( ) , ... | || ; * + ? 1 2.5 A " \' <Q> : mk_( - hd card &'.split(
    ' ',
  );
  const property = fc.property(
    fc.array(fc.constantFrom(...words), { maxLength: 6 }),
    fc.constantFrom('%', 'let x = % in A (x)'),
    (text, frame) => {
      try {
        expect(spaceOf(frame.replace('%', text.join(' '))).count).toBeGreaterThanOrEqual(0);
      } catch (error) {
        expect(error).toBeInstanceOf(TraceError);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('any expression is a TraceError, or a value that stays one argument in Ada', () => {
  const pick = (words) => fc.constantFrom(...words.split(' '));
  const text = fc
    .string({ unit: pick('a " \\ - ) ; \n \r \x1b \0 é €') })
    .map((s) => `"${s.replaceAll(/["\\]/g, '\\$&')}"`);
  const { expression } = fc.letrec((tie) => {
    const inner = tie('expression');
    const frames = '(%)(%) {%,%} [%,%] mk_(%,%) {%|->%} {%,...,%} (%)(%,...,%) (%).#2'.split(' ');
    const frame = fc.oneof(
      fc.constantFrom(...frames, '[% | x in set %]', 'iota x in set % & %', 'if % then % else %'),
      pick('+ - * / ** div mod rem = < ^ \\ union inter munion ++ subset and').map((operator) => `(% ${operator} %)`),
      pick('- not abs floor card power dunion dinter hd tl len elems inds conc dom rng').map((op) => `(${op} (%))`),
    );
    const built = fc
      .tuple(frame, inner, inner, inner)
      .map(([form, ...parts]) => form.replaceAll('%', () => parts.pop()));
    return {
      expression: fc.oneof({ maxDepth: 3 }, pick("0 1 3 0.5 1e308 true x <Q> ')' {} [] {|->}"), text, built, built),
    };
  });
  let accepted = 0;
  const property = fc.property(expression, (written) => {
    let call;
    try {
      [call] = casesOf(`let v = ${written} in A (v)`);
    } catch (error) {
      return error instanceof TraceError;
    }
    accepted++;
    const bare = tokenize(call).flatMap(({ kind, text }) => (kind === 'string' || kind === 'character' ? [] : text));
    return /^A \([ -~]*\)$/.test(call) && bare.at(-1) === ')' && !/[;"]|Infinity|NaN/.test(bare.join(''));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
  expect(accepted).toBeGreaterThan(100);
});
