import { gapEntriesOf, standingOf, totalOf, unitsOf } from '#src/report/assurance-tally.js';
import { gap, MIXED_PROOFS, proofResult } from './results.js';

test('a unit is as assured as its weakest part, and the least assured come first', () => {
  const units = unitsOf(MIXED_PROOFS);
  expect(units.map(({ unit, tally }) => [unit, standingOf(tally)])).toEqual([
    ['stacks', 'unproved'],
    ['io', 'not_analysed'],
    ['queues', 'proved'],
    ['types', undefined],
  ]);
  expect(totalOf(units)).toEqual({ proved: 15, justified: 1, assumed: 1, unproved: 1, not_analysed: 1, new: 1 });
});

test('units of the same name in two tests stay apart, and a gap needs no listed subprogram', () => {
  const units = unitsOf([proofResult('a', 'PASS', { 'stacks Stacks.Push': 2 }), proofResult('b', 'PASS', {}, [gap()])]);
  expect(units.map(({ test, tally }) => [test.name, tally.proved, tally.unproved])).toEqual([
    ['b', 0, 1],
    ['a', 2, 0],
  ]);
});

describe('a gap that several tests report', () => {
  const known = proofResult('known', 'FAIL', {}, [gap({ counterexample: 'X = 0' })]);
  const excused = proofResult('excused', 'XFAIL', {}, [gap({ isNew: true })]);
  const failing = proofResult('failing', 'FAIL', {}, [gap(), gap({ isNew: true }), gap({ isNew: true })]);

  test.each([
    [[known, { ...known, name: 'too' }], false, false, ['known', 'too']],
    [[known, excused], true, false, ['excused']],
    [[known, excused, failing], true, true, ['failing']],
    [[failing, excused, known], true, true, ['failing']],
  ])('is one entry, of the tests where it weighs most, with any counterexample: %#', (tests, isNew, isError, names) => {
    expect(gapEntriesOf(tests)).toMatchObject([
      { gap: { isNew, counterexample: 'X = 0' }, isError, tests: names.map((name) => ({ name })) },
    ]);
  });
});

test('gaps at one place stay apart when they are of different things', () => {
  const gaps = [gap(), gap({ standing: 'justified' }), gap({ subprogram: 'Instance.Push' }), gap({ message: 'other' })];
  expect(gapEntriesOf([proofResult('t', 'PASS', {}, gaps)])).toHaveLength(4);
});
