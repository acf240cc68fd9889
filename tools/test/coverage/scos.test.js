import fc from 'fast-check';
import { lineObligations } from '#src/coverage/gcov/lines.js';
import { readScos } from '#src/coverage/gcov/scos.js';
import { NO_CODE } from '#src/coverage/model.js';

const ROLES = {
  '': 'code',
  I: 'code',
  X: 'code',
  o: 'declaration',
  t: 'declaration',
  P: 'pragma',
  'Ploop_invariant:': 'pragma',
};

test('every statement is read, however the sequences are split', () => {
  const number = fc.integer({ min: 1, max: 30_000 });
  const entry = fc.tuple(
    fc.constantFrom(...Object.keys(ROLES)),
    number,
    number,
    fc.constantFrom(' ', '\nCs ', '\nCS ', '\nCI 1:1 c1:1-1:2\nCS >T1:1 '),
  );
  const property = fc.property(fc.array(entry), (entries) => {
    const text = entries
      .map(([kind, line, column, before]) => `${before}${kind}${line}:${column}-${line + 1}:7`)
      .join('');
    const read = readScos(`D a.adb 1 2\nC 2 a.adb\nCS >E1:1-2:2${text}\nC i 1 9|70:4\n`);
    expect([...read.keys()]).toEqual(['a.adb']);
    expect(read.get('a.adb').map(({ role, line, column, endLine }) => [role, line, column, endLine])).toEqual(
      entries.map(([kind, line, column]) => [ROLES[kind], line, column, line + 1]),
    );
  });
  fc.assert(property, { seed: 1 });
});

test('a declaration with no code ran if what follows it did', () => {
  const ali = 'C 1 a.adb\nCS t1:1-1:9\nCS o3:1-3:9\nCS >S3:1 5:1-5:9 6:1-6:9\nCS o8:1-8:9\nCS >S8:1 10:1-10:9\n';
  const hits = (counts) =>
    lineObligations(readScos(ali).get('a.adb'), counts).map(([, line, , , , count]) => [line, count]);
  expect(Object.fromEntries(hits(new Map([[5, 7]])))).toEqual({ 1: NO_CODE, 3: 1, 5: 7, 6: 0, 8: 0, 10: 0 });
  expect(Object.fromEntries(hits(undefined))).toEqual({ 1: 0, 3: 0, 5: 0, 6: 0, 8: 0, 10: 0 });
});
