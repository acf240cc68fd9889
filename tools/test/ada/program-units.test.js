import fc from 'fast-check';
import { libraryItemOf } from '#src/ada/program-units.js';
import { inputOf } from '#src/files/input-file.js';

const read = (text) => libraryItemOf(inputOf(text));

test('each unit is found in its place with its line, and is off only by its own word', () => {
  const forms = [
    [(name) => `procedure ${name} (P : access protected procedure) with SPARK_Mode => Off;`, true, false],
    [(name) => `procedure ${name}; pragma Inline (${name}); pragma SPARK_Mode (Off);`, true, false],
    [(name) => `function ${name} return T'Class is (1); -- SPARK_Mode => Off`, false, true],
    [(name) => `function ${name} return T is (declare X : T := 1; begin X) with SPARK_Mode => Off;`, true, true],
    [(name) => `procedure ${name} with SPARK_Mode => On is begin Put ("SPARK_Mode => Off"); end;`, false, true],
    [(name) => `procedure ${name} is pragma SPARK_Mode (Off); begin null; end;`, true, true],
    [(name) => `package ${name} is private pragma SPARK_Mode (Off); end;`, false, false],
    [(name) => `package body ${name} is procedure Last is null; begin pragma SPARK_Mode (Off); end;`, false, true],
    [(name) => `generic with procedure Formal is <>; with package F is new G; procedure ${name};`, false, false],
    [(name) => `package ${name} is new G (A); type I is task interface;`, false, false],
    [(name) => `task type ${name} is new I with entry E; end; type R is record A : T; end record;`, false, false],
    [(name) => `task body ${name} is begin loop accept E do begin null; end; end E; end loop; end;`, false, true],
    [
      (name) => `function ${name} return T is begin declare begin return R : T do null; end return; end; end;`,
      false,
      true,
    ],
  ];
  const property = fc.property(fc.array(fc.constantFrom(...forms), { maxLength: 8 }), (chosen) => {
    const units = chosen.map(([write], index) => write(`U${index}`));
    expect(read(['package body P is', ...units, 'end P;'].join('\r\n\n'))).toMatchObject({
      hasCode: false,
      inner: chosen.map(([, isOff, hasCode], index) => ({ name: `U${index}`, line: 2 * index + 3, isOff, hasCode })),
    });
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test('the parts of a subprogram have one signature, and its overloads others', () => {
  const { inner } = read(`package body P is
    procedure Put (X : in Standard.Integer) with Inline;
    procedure PUT (X : Integer) is separate;
    procedure Put (X : Boolean) is null;
  end P;`);
  expect(inner.map(({ part, signature }) => [part, signature === inner[0].signature])).toEqual([
    ['declaration', true],
    ['stub', true],
    ['body', false],
  ]);
});

test('a subunit knows its parent', () => {
  expect(read('private with A; separate (P.Q) package body R is end R;')).toMatchObject({ name: 'R', parent: 'p.q' });
});
