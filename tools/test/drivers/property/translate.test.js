import { join } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { substitute } from '#src/ada/names.js';
import { predicateEvaluator, SMT_OPERATORS, termToSmt } from '#src/drivers/property/solved/terms.js';
import { translate } from '#src/drivers/property/solved/translate.js';
import { readSExpressions, smtInteger, smtValueOf } from '#src/toolchain/z3.js';
import { tempFolder } from '../../support/folders.js';

const scalars = [
  ['X', 'Integer'],
  ['Y', 'Integer'],
  ['M', 'Byte'],
  ['B', 'Boolean'],
].map(([name, type]) => ({ name, type, written: type }));

/** What the compiled program would answer. */
function constants(ada) {
  if (ada.includes("'Base'"))
    return { Byte: [0n, 255n], Integer: [-(2n ** 31n), 2n ** 31n - 1n] }[/^\w+/.exec(ada)[0]][
      Number(ada.includes('Last'))
    ];
  return /\(-\d+\)/.test(ada) ? BigInt(/-\d+/.exec(ada)[0]) : undefined;
}

const joined = (...parts) =>
  fc
    .tuple(...parts.map((part) => (Array.isArray(part) ? fc.constantFrom(...part) : part)))
    .map((words) => words.join(' '));
const { predicate } = fc.letrec((tie) => {
  const bracketed = (name) => tie(name).map((text) => (/^\w+$/.test(text) ? text : `(${text})`));
  const [signed, byte, truth] = ['signed', 'byte', 'predicate'].map(bracketed);
  const deep = { maxDepth: 2, depthSize: 'large' };
  const relations = ['=', '/=', '<', '<=', '>', '>='];
  return {
    signed: fc.oneof(
      deep,
      fc.constantFrom('X', 'Y'),
      joined(signed, ['+', '-', '*'], signed),
      joined(['', '-'], signed, ['/', 'mod', 'rem'], ['3', '(-4)', '1_0', '2#101#']),
      joined(signed, ['-'], signed, ['*', '/'], ['1E1', '16#A#']),
      joined(['abs'], signed),
      joined(signed, ['** 2']),
      joined(["Integer'Min (", "Integer'Max ("], signed, [','], signed, [')']),
      joined(['if'], truth, ['then'], signed, ['elsif B then 7 else'], signed),
      joined(['Integer (', "Byte'Pos ("], byte, [')']),
    ),
    byte: fc.oneof(
      deep,
      fc.constant('M'),
      joined(byte, ['+', '-', '*'], byte),
      joined(byte, ['and', 'or', 'xor', '+', '/'], ['1', '90', '240']),
      joined(['not', '-'], byte),
    ),
    predicate: fc.oneof(
      deep,
      fc.constant('B'),
      joined(signed, relations, signed),
      joined(byte, relations, ['1', '128']),
      joined(signed, ['in', 'not in'], ['-3 .. 4', '1 | 5 .. 9 | Y']),
      joined(truth, ['and', 'or', 'xor', 'and then', 'or else', '='], truth),
      joined(['not'], truth),
      joined(['if'], truth, ['then'], truth),
    ),
  };
});

test('GNAT, the solver and Node give random predicates the same truth', async () => {
  const predicates = fc.sample(predicate, { seed: 1, numRuns: 250 });
  const small = fc.bigInt(-12n, 12n);
  const points = fc.sample(fc.tuple(small, small, fc.bigInt(0n, 255n), fc.bigInt(0n, 1n)), { seed: 1, numRuns: 12 });
  const terms = predicates.map((text) => translate(text, scalars, constants));
  expect(predicates.filter((_, index) => terms[index] === undefined)).toEqual([]);
  const inNode = points.flatMap((point) => terms.map((term) => predicateEvaluator(term)(point))).join('');

  const folder = tempFolder({
    'main.adb': `with Ada.Text_IO; use Ada.Text_IO;
      procedure Main is
         type Byte is mod 256;
         procedure Show (X, Y : Integer; M : Byte; B : Boolean) is begin
            ${predicates.map((text) => `Put (if (${text}) then '1' else '0');`).join('\n')}
         end Show;
      begin
         ${points.map(([x, y, m, b]) => `Show (${x}, ${y}, ${m}, ${b === 1n});`).join('\n')}
      end Main;`,
  });
  await execa('gnatmake', ['-q', '-gnatws', '-gnato3', 'main.adb'], { cwd: folder });
  expect((await execa(join(folder, 'main'))).stdout).toBe(inNode);

  const questions = points.flatMap((point) => {
    const bindings = point.map((value, index) => `(x${index} ${smtInteger(value)})`).join('');
    return terms.map((term) => `(simplify (let (${bindings}) ${termToSmt(term)}))`);
  });
  const { stdout } = await execa('z3', ['-in'], { input: SMT_OPERATORS + questions.join('\n') });
  expect(readSExpressions(stdout).map(smtValueOf).join('')).toBe(inNode);
});

test.each([
  'Is_Prime (X)',
  '(for all D in 2 .. X => X mod D /= 0)',
  'Float (X) > 1.5',
  '(M and M) = 1',
  'Table (X).Size = 1',
])('%s is left to the compiled predicate', (text) => {
  expect(translate(text, scalars, constants)).toBeUndefined();
});

test('any text is translated into numbers and our own symbols, or left to the compiled predicate', () => {
  const word = fc.constantFrom(
    ...`X M B ( ) , ' . .. 1 16# + - ** | = < not abs and in if then else => Integer'Min "a)" '"'`.split(' '),
  );
  const check = (words) => {
    const term = translate(words.join(' '), scalars, (ada) => constants(ada.replace(/^(?!Byte)\w*/, 'Integer')) ?? 2n);
    return term === undefined || /^([ ()=-]|\d|x\d|ite|ada-[a-z]+)+$/.test(termToSmt(term));
  };
  fc.assert(fc.property(fc.array(word), check), { seed: 1, numRuns: 3000 });
});

test('so is a predicate that is too long, or whose term would be', () => {
  for (const sum of [Array(2001).fill('X').join(' + '), `${'('.repeat(20)}X${' ** 8)'.repeat(20)}`])
    expect(translate(`${sum} = 0`, scalars, constants)).toBeUndefined();
});

test('only the names that stand for an input are replaced', () => {
  const text = `F (X => x, Y => R.X, Z => "X") and (for all E of X => E = X'First) -- X`;
  expect(substitute(text, new Map([['x', 'P.Left']]))).toBe(
    `F (X => P.Left, Y => R.X, Z => "X") and (for all E of P.Left => E = P.Left'First) -- X`,
  );
});
