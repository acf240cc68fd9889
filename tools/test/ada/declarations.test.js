import { assumptionMessage, bodyPlaceOf } from '#src/ada/declarations.js';
import { inputOf } from '#src/files/input-file.js';
import { filesWhoseSwitchesAreRead, withoutSwitchesOf } from '#src/projects/file-switches.js';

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

test("a file's Proof_Switches are blanked, and all else keeps its place", () => {
  const text =
    'for Proof_Switches ("A.adb") use\n ("x;y");\nfor Proof_Switches ("b.adb") use Prove\'Proof_Switches ("c.adb");';
  expect(withoutSwitchesOf(['a.adb'], Buffer.from(text)).toString()).toBe(
    `${' '.repeat(32)}\n${' '.repeat(9)}\n${text.split('\n')[2]}`,
  );
  expect(filesWhoseSwitchesAreRead(Buffer.from(text))).toEqual(['c.adb']);
});
