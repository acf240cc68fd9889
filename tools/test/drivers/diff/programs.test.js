import fc from 'fast-check';
import { tokenize } from '#src/ada/tokens.js';
import { offerOf } from '#src/drivers/diff/operations/callables.js';
import { TRUTH } from '#src/drivers/diff/operations/operation.js';
import { Scopes } from '#src/ada/scopes.js';
import { Types } from '#src/harness/values/description.js';
import { generate } from '#src/drivers/diff/programs/generate.js';
import { parseProgram, ProgramError } from '#src/drivers/diff/programs/parse.js';
import { nodesOf } from '#src/drivers/diff/programs/program.js';

const integers = (low, high) => ({ sort: 'integer', range: { low, high }, hasInputs: true });
const [wide, byte] = [integers(-1000n, 1000n), integers(0n, 255n)];
const colour = { sort: 'RED,SKY_BLUE', range: { low: 0n, high: 1n }, literals: ['RED', 'SKY_BLUE'], hasInputs: true };
const stack = { sort: 'stack', hasInputs: false };
const operation = (name, result, ...domains) => ({
  name,
  result,
  parameters: domains.map((domain) => ({ name: 'X', domain })),
});
const operations = [
  operation('"+"', wide, wide, wide),
  operation('Odd#2', TRUTH, byte),
  operation('Paint', colour, colour, TRUTH),
  operation('Empty', stack),
  operation('Push', stack, stack, wide),
  operation('Pop.2', wide, stack),
];
const settings = { iterations: 100, sub_iterations: 5, int_vars: 2, bool_vars: 1, int_scope: 3, seed: 42 };
const texts = (changes) => generate(operations, { ...settings, ...changes }, []).map(({ text }) => text);

describe('generated programs', () => {
  const programs = generate(operations, settings, []);
  const nodes = programs.flatMap(({ body }) => nodesOf(body));

  test('are distinct, grow, and depend only on the seed', () => {
    const total = (some) => some.reduce((sum, { size }) => sum + size, 0);
    expect(new Set(texts()).size).toBe(500);
    expect(total(programs.slice(-50))).toBeGreaterThan(3 * total(programs.slice(0, 50)));
    expect(texts()).toEqual(programs.map(({ text }) => text));
    expect(texts({ seed: 43 })).not.toEqual(texts());
  });

  test('use every form, and keep to the inputs and constants allowed', () => {
    const distinct = (kind, sort, field) =>
      [
        ...new Set(nodes.filter((node) => node.kind === kind && node.domain.sort === sort).map((node) => node[field])),
      ].sort();
    expect(new Set(nodes.map(({ kind }) => kind))).toEqual(
      new Set(['call', 'let', 'if', 'local', 'input', 'constant']),
    );
    expect(distinct('input', 'integer', 'name')).toEqual(['I1', 'I2']);
    expect(distinct('input', TRUTH.sort, 'name')).toEqual(['B1']);
    expect(distinct('constant', 'integer', 'value')).toEqual([-1n, -2n, -3n, 0n, 1n, 2n, 3n]);
  });

  test('are read back as they were written', () => {
    const check = (seed) => {
      for (const { text, size, inputs } of generate(
        operations,
        { ...settings, iterations: 30, sub_iterations: 1, seed },
        [],
      )) {
        const read = parseProgram(text, operations);
        expect([read.text, read.size, read.inputs.map(({ name }) => name)]).toEqual([
          text,
          size,
          inputs.map(({ name }) => name),
        ]);
      }
    };
    fc.assert(fc.property(fc.nat(), check), { seed: 1, numRuns: 20 });
  });
});

describe('a written program', () => {
  test('gives an input the range of every place where it stands', () => {
    const { inputs } = parseProgram('IF odd#2 (n) THEN "+" (N, 1) ELSE 0 -- a comment', operations);
    expect(inputs).toMatchObject([{ name: 'n', domain: { range: wide.range }, accepted: byte.range }]);
  });

  test.each([
    ['Psh (Empty, 1)', 'did you mean Push?'],
    ['Paint (Red, 1)', '1 gives integer, where Boolean is needed'],
    ['Paint (X, X)', 'X gives (RED, SKY_BLUE, ...), where Boolean is needed'],
    ['Pop.2 (S)', 'the input S needs a generator for stack'],
    ['let X = 1 in X', 'it calls no operation'],
    ['('.repeat(3000), 'over the limit of 2000 tokens'],
    ['('.repeat(2000), 'but found the end'],
  ])('is refused with the reason (%#)', (text, message) => {
    expect(() => parseProgram(text, operations)).toThrow(message);
  });

  test('is read or refused, whatever it holds', () => {
    const word = fc.constantFrom(...'let in if then else = ( ) , X 1 -2 Red Push Empty Odd#2 "+" \' " 1_'.split(' '));
    const check = (words) => {
      try {
        return parseProgram(words.join(' '), operations).size > 0;
      } catch (error) {
        return error instanceof ProgramError;
      }
    };
    fc.assert(fc.property(fc.array(fc.oneof({ arbitrary: word, weight: 9 }, fc.string({ unit: 'binary' }))), check), {
      seed: 1,
      numRuns: 1000,
    });
  });
});

describe('the operations of a package', () => {
  const profilesOf = (name, ...specs) => {
    const scopes = new Scopes(specs.map(tokenize), () => undefined);
    return offerOf(new Types(scopes), scopes.find(name)).callables.map(
      (each) =>
        each.obstacle ??
        `${each.name} (${each.parameters.map(({ type }) => type.text)}) ${each.returns?.text ?? ''}`.trim(),
    );
  };

  test('are the visible ones that a program can call', () => {
    const spec = `with Base; use Base; private with Secret;
      package Top.P with SPARK_Mode => On is
        type R (N : Natural) is record case N is when 0 => null; when others => X : Integer; end case; end record;
        for R use record N at 0 range 0 .. 31; end record;
        type E is null record;
        protected type Lock is procedure Take; private Held : Boolean; end Lock;
        package Inner is type T is (';', B); function Nested return T; end Inner;
        not overriding function "+" (A, B : in R := F (1, 2)) return Inner.T is (';') with Pre => (for all I in 1 .. 2 => True);
        procedure Split (X : Own; Low : out Shared; High : in out Top.Own'Base);
        function Model return Boolean with Ghost;
        generic with function F return E; function Template return E;
        procedure Visit (Action : not null access procedure (X : Integer; Y : Integer));
      private
        function Hidden return E;
      end Top.P;`;
    expect(
      profilesOf(
        'top.p',
        spec,
        'package Top is type Own is mod 8; end;',
        'package Base is type Shared is range 1 .. 2; end;',
      ),
    ).toEqual([
      'Inner.Nested () Top.P.Inner.T',
      '"+" (Top.P.R,Top.P.R) Top.P.Inner.T',
      "Split.2 (Top.Own,Base.Shared,Top.Own'Base)",
      "Split.3 (Top.Own,Base.Shared,Top.Own'Base)",
      'an anonymous access type',
    ]);
  });

  test('have the actual types of an instance, through a renaming', () => {
    const generic =
      'generic A, B : Integer; with function F (X : Integer) return Integer; type T is (<>); package G is type U is new T; function H (X : T) return U; end;';
    const holder = 'with G; package Holder is type Own is (A, B); package I is new G (1, F (2, 3), F, Own); end;';
    expect(profilesOf('Short', generic, holder, 'with Holder; package Short renames Holder.I;')).toEqual([
      'H (Holder.Own) Holder.I.U',
    ]);
  });

  test('are read to the end from any text', () => {
    const word = fc.constantFrom(
      ...'package generic with use is new function type record end private ( ) ; , . : => P return not renames subtype procedure out'.split(
        ' ',
      ),
    );
    const check = (words) => Array.isArray(profilesOf('P', `package P is ${words.join(' ')}`));
    fc.assert(fc.property(fc.array(word, { size: 'medium' }), check), { seed: 1, numRuns: 1000 });
  });
});
