import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPatch } from 'diff';
import fc from 'fast-check';
import { UsageError } from '#src/errors.js';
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

test('a mutant stays apart from its neighbours, keeps the lines where they are, and takes a whole raise', () => {
  expect(mutated('if(A\r\n or B)then X := 1+-- c\n2; end if;', 'condition')[0]).toBe(
    'if True\r\nthen X := 1+-- c\n2; end if;',
  );
  expect(mutated('return-A+-- c\nB;', 'operator')).toEqual(['return A+-- c\nB;', 'return-A- -- c\nB;']);
  expect(mutated('begin raise E with "a" & B; end;', 'deleted statement')).toEqual(['begin null; end;']);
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

test('any text is a patch that changes a source, or is refused by name', () => {
  const file = join(tempFolder(), 'f.patch');
  const lines = [
    '--- a/p.adb',
    '+++ b/p.adb',
    '+++ "\\',
    '@@ -1 +1 @@',
    '@@ -1,0 +9,1 @@',
    '@@ -0,99999999999 @@',
    '@@',
  ];
  const line = fc.constantFrom(...lines, '-A', '+B', ' A', '\\ No newline', 'diff --git a/p.adb b/p.adb', '', '\0');
  const damage = fc.array(fc.tuple(fc.nat(5), fc.nat(1), line), { maxLength: 3 });
  const property = fc.property(damage, (changes) => {
    const patch = changes.reduce((all, change) => all.toSpliced(...change), [lines[0], lines[1], lines[3], '-A', '+B']);
    writeFileSync(file, `${patch.join('\n')}\n`);
    try {
      return edited('A\n', readPatch(file, [sourceOf('A\n')]).edits[0]) !== 'A\n';
    } catch (error) {
      return error instanceof UsageError && error.message.startsWith(file) && !/undefined/.test(error.message);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  [createPatch('p.adb', 'X\n', 'Y\n'), 'does not apply to lib/p.adb'],
  [createPatch('../../q.adb', 'A\n', 'B\n'), 'is no file of a library'],
  ['--- /dev/null\n+++ b/new.adb\n@@ -0,0 +1 @@\n+A\n', 'adds or deletes a file'],
  ['hello\n', 'changes nothing'],
])('a patch that cannot be a mutant is refused: %#', (patch, message) => {
  expect(() => readPatch(join(tempFolder({ 'f.patch': patch }), 'f.patch'), [sourceOf('A\n')])).toThrow(message);
});
