import fc from 'fast-check';
import { assumptionMessage, bodyPlaceOf, programUnitsOf } from '#src/ada/declarations.js';
import { inputOf } from '#src/files/input-file.js';
import { filesWhoseSwitchesAreRead, withoutSwitchesOf } from '#src/library/file-switches.js';

test.each([
  ['type X is private; procedure Y;', 'none'],
  ['type Y is private; procedure X;', 'own'],
  ['task type X;', 'own'],
  ['procedure X (A : T; B : T)\n  is abstract;', 'none'],
  ['procedure X (A : T); procedure Y is abstract;', 'own'],
  [
    'function Y (X : T) return T; function X is new Ada.Unchecked_Conversion (A, B);',
    { generic: 'unchecked_conversion' },
  ],
  ['package P.X is new G;', { generic: 'g' }],
  ['something else', 'own'],
])('the body of X in "%s"', (text, place) => {
  expect(bodyPlaceOf(inputOf(`--  A line.\r\n${text}`), 2, 'P.X')).toEqual(place);
});

test.each([
  ['pragma Assume (F (A, "no"));  Put ("no");', undefined],
  ['pragma Assume (F (A, B),\n  "one " & "two");', 'one two'],
  ['pragma Assume (Check => A, Message => "named");', 'named'],
])('the message of %s', (text, message) => {
  expect(assumptionMessage(inputOf(text), 1)).toBe(message);
});

test('each unit is found with its line, and is off only by its own word', () => {
  const forms = [
    [(name) => `procedure ${name} (P : access procedure) with SPARK_Mode => Off;`, true, false],
    [(name) => `procedure ${name}; pragma SPARK_Mode (Off);`, true, false],
    [(name) => `function ${name} return T is (1); -- SPARK_Mode => Off`, false, true],
    [(name) => `procedure ${name} with SPARK_Mode => On is begin Put ("SPARK_Mode => Off"); end;`, false, true],
    [(name) => `package ${name} is private pragma SPARK_Mode (Off); end;`, false, false],
    [(name) => `generic with procedure Formal; procedure ${name};`, false, false],
  ];
  const property = fc.property(fc.array(fc.constantFrom(...forms), { maxLength: 8 }), (chosen) => {
    const text = chosen.map(([write], index) => write(`U${index}`)).join('\n\n');
    expect(programUnitsOf(inputOf(text))).toEqual(
      chosen.map(([, isOff, hasCode], index) => ({ name: `U${index}`, line: 2 * index + 1, isOff, hasCode })),
    );
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test("a file's Proof_Switches are blanked, and all else keeps its place", () => {
  const text =
    'for Proof_Switches ("A.adb") use\n ("x;y");\nfor Proof_Switches ("b.adb") use Prove\'Proof_Switches ("c.adb");';
  expect(withoutSwitchesOf(['a.adb'], Buffer.from(text)).toString()).toBe(
    `${' '.repeat(32)}\n${' '.repeat(9)}\n${text.split('\n')[2]}`,
  );
  expect(filesWhoseSwitchesAreRead(Buffer.from(text))).toEqual(['c.adb']);
});
