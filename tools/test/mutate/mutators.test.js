import { join } from 'node:path';
import { createPatch } from 'diff';
import fc from 'fast-check';
import { edited } from '#src/mutate/mutant.js';
import { mutantsOf } from '#src/mutate/mutators.js';
import { readPatch } from '#src/mutate/patches.js';
import { tempFolder, writeFiles } from '../support/folders.js';

const sourceOf = (text) => ({ path: '/w/lib/p.adb', label: 'lib/p.adb', text });
const mutated = (text, wanted) =>
  mutantsOf(sourceOf(text)).flatMap(({ mutator, edits }) => (mutator === wanted ? [edited(text, edits[0])] : []));

test('operators, bounds, conditions and statements are mutated', () => {
  expect(mutated('(-A + B and then not C)', 'operator')).toEqual([
    '(A + B and then not C)',
    '(-A - B and then not C)',
    '(-A + B or else not C)',
    '(-A + B and then  C)',
  ]);
  expect(mutated("for I in 1 .. F (A'Last) loop", 'bound')).toEqual([
    "for I in 1 + 1 .. F (A'Last) loop",
    "for I in 1 .. F (A'Last) - 1 loop",
    "for I in 1 .. F (A'First) loop",
  ]);
  expect(mutated('if A and then B then exit L when C; end if;', 'condition')).toEqual([
    'if True then exit L when C; end if;',
    'if False then exit L when C; end if;',
    'if A and then B then exit L when True; end if;',
  ]);
  expect(mutated('X : T := 1; begin L : loop P (A => B); end loop L; X := 2; end;', 'deleted statement')).toEqual([
    'X : T := 1; begin L : loop null; end loop L; X := 2; end;',
    'X : T := 1; begin L : loop P (A => B); end loop L; null; end;',
  ]);
});

test('contracts, pragmas, comments and literals are left alone', () => {
  const text = `function "+" (A : T) return T with Pre => A < 1 and B; -- A + B
    pragma Assert (A = B); C : Character := '+';`;
  expect(mutantsOf(sourceOf(text))).toEqual([]);
});

test('any text gives mutants that lie inside it and differ from it', () => {
  const words = "if then ( ) A 1 .. ; < - and loop end with pragma is exit when ' Last begin True".split(' ');
  const property = fc.property(fc.array(fc.constantFrom(...words), { maxLength: 30 }), (chosen) => {
    const text = chosen.join(' ');
    return mutantsOf(sourceOf(text)).every(
      ({ edits: [edit] }) => edit.start < edit.end && edit.end <= text.length && edited(text, edit) !== text,
    );
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a patch gives the text that it was made from, whatever line ends it was saved with', () => {
  const folder = tempFolder();
  const text = fc.array(fc.constantFrom('A;\n', 'B;\n', '\n'), { minLength: 1 }).map((lines) => lines.join(''));
  const property = fc.property(text, text, fc.boolean(), (before, after, isWindows) => {
    fc.pre(before !== after);
    const patch = createPatch('b/p.adb', before, after);
    writeFiles(folder, { 'f.patch': isWindows ? `\ufeff${patch.replaceAll('\n', '\r\n')}` : patch });
    expect(edited(before, readPatch(join(folder, 'f.patch'), [sourceOf(before)]).edits[0])).toBe(after);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  [createPatch('p.adb', 'X\n', 'Y\n'), 'does not apply to lib/p.adb'],
  [createPatch('../../q.adb', 'A\n', 'B\n'), 'is no file of a library'],
  ['--- /dev/null\n+++ b/new.adb\n@@ -0,0 +1 @@\n+A\n', 'adds or deletes a file'],
  ['hello\n', 'changes nothing'],
])('a patch that cannot be a mutant is refused: %#', (patch, message) => {
  expect(() => readPatch(join(tempFolder({ 'f.patch': patch }), 'f.patch'), [sourceOf('A\n')])).toThrow(message);
});
