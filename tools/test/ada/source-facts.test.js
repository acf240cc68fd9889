import fc from 'fast-check';
import { readAli } from '#src/ada/ali.js';
import { readSourceFacts } from '#src/ada/source-facts.js';
import { stringLiteral, tokenize } from '#src/ada/tokens.js';

const SEEDED = { seed: 1, numRuns: 300 };
const unitName = fc
  .array(fc.stringMatching(/^U[a-z]{1,4}_?[0-9]$/), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join('.'));
const decoy = fc.constantFrom(
  '-- with Commented;\n',
  'pragma Note ("; with Quoted;");',
  `pragma Note ('"', Character'('"'), ';');`,
  'use Used;',
  '\r\n\t',
  '\n#if Symbol then\n',
  '\n  #else\n',
);
const clause = fc.record({
  form: fc.constantFrom('with', 'WITH', 'limited with', 'private with', 'limited private with'),
  names: fc.array(unitName, { minLength: 1, maxLength: 3 }),
  noise: fc.array(decoy, { maxLength: 3 }),
});

test('every with clause is found, and nothing that only looks like one', () => {
  const property = fc.property(fc.array(clause, { maxLength: 6 }), (clauses) => {
    const context = clauses
      .map(({ form, names, noise }) => `${noise.join(' ')} ${form} ${names.join(' -- why\n,')};`)
      .join('');
    const source = `${context} generic type T is private; with function F return T; package P with Pure is type R is new Q with private; end P;`;
    expect(readSourceFacts(source).withs).toEqual(
      clauses.flatMap(({ names }) => names.map((name) => name.toLowerCase())),
    );
  });
  fc.assert(property, SEEDED);
});

test('any text can be read, and each token is where it says', () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(...`ab1#"'-;.(\n é`, 'with ') }), (source) => {
    for (const { text, offset } of tokenize(source)) expect(source.startsWith(text, offset)).toBe(true);
    expect(readSourceFacts(source).withs.every((name) => source.toLowerCase().includes(name.split('.')[0]))).toBe(true);
  });
  fc.assert(property, SEEDED);
});

test('a string literal reads back as its text', () => {
  fc.assert(
    fc.property(fc.string(), (text) =>
      expect(tokenize(stringLiteral(text))).toMatchObject([{ kind: 'string', value: text }]),
    ),
    SEEDED,
  );
});

test.each([
  ['with $Chosen; package P is end P;', { uncertain: true }],
  ['with A; separate (P) procedure Q is begin null; end Q;', { isSubunit: true, couldBeMain: false, withs: ['a'] }],
  ['package body P is procedure Q is separate; end P;', { hasStubs: true, isSubunit: false }],
  ['with A; use A; procedure Main with SPARK_Mode is begin null; end;', { couldBeMain: true }],
  ['procedure Helper (X : Integer) is begin null; end;', { couldBeMain: false }],
])('%s', (source, facts) => {
  expect(readSourceFacts(source)).toMatchObject(facts);
});

test('an .ali file gives the source and the files that it read', () => {
  const ali =
    'U p%b\t\tp.adb\tc2664f8c NE\nD p.ads\t20010909014640 52e1c982 p%s\nD "/a b/p.adc"\t20010909014640 00000000\n';
  expect(readAli(ali)).toEqual({
    source: 'p.adb',
    parts: ['p.adb'],
    switches: [],
    dependencies: ['p.ads', '/a b/p.adc'],
  });
});
