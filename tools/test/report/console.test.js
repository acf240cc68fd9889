import { remarkLines } from '#src/report/console.js';
import { gap, MIXED_PROOFS, proofResult, result } from './results.js';

/** What follows the line on the cache. */
const proofLines = (...results) => remarkLines(results).slice(1);

test('a run with no proof says nothing of proof', () => {
  expect(remarkLines([result('t')])).toEqual(['0 of 1 test came from the cache.']);
});

test('the summary has the totals, the subprograms with gaps, and the new entries', () => {
  expect(proofLines(result('t'), ...MIXED_PROOFS)).toEqual([
    'Proof in 2 tests: 15 proved, 1 justified, 1 assumed, 1 unproved, 1 not analysed.',
    '  Unit    Subprogram   Proved  Justified  Assumed  Unproved  Not analysed  New  Test',
    '  stacks  Stacks.Push  3       -          -        1         -             1    stacks',
    '  io      IO.Dump      -       -          -        -         1             -    stacks',
    '  stacks  Stacks.Top   4       -          1        -         -             -    stacks',
    '  stacks  Stacks.Pop   2       1          -        -         -             -    stacks',
    'New, and not in the baseline:',
    '  src/stacks.adb:7:3: unproved in Stacks.Push (stacks)',
    '    medium: range check might fail',
    '    Counterexample: Size = 101',
  ]);
});

test.each([
  [{ 'a A.P': 2 }, [], '2 proved, 0 justified, 0 assumed, 0 unproved, 0 not analysed'],
  [{ a: 0 }, [], 'no check'],
  [{ a: 0 }, [gap({ standing: 'not_analysed' })], 'no check, 1 not analysed'],
])('a proof with no check is told from one with no gap: %#', (proved, gaps, text) => {
  expect(proofLines(proofResult('t', 'PASS', proved, gaps))[0]).toBe(`Proof in 1 test: ${text}.`);
});

test('both lists are capped, and keep the errors', () => {
  const many = Array.from({ length: 3000 }, (_, index) => gap({ subprogram: `P${index}`, isNew: true }));
  const lines = proofLines(
    proofResult('excused', 'XFAIL', {}, many),
    proofResult('t', 'FAIL', {}, [gap({ isNew: true })]),
  );
  expect(lines).toHaveLength(35);
  expect(lines[2]).toContain('Stacks.Push');
  expect(lines.filter((line) => line === '  and 2,991 more, in report.html')).toHaveLength(2);
  expect(lines.filter((line) => line.includes('unproved in')).slice(0, 2)).toEqual([
    '  src/stacks.adb:7:3: unproved in Stacks.Push (t)',
    '  src/stacks.adb:7:3: unproved in P0 (excused, not failing the run)',
  ]);
});

test("an author's text stays on one short line, and cannot drive the terminal", () => {
  const gaps = [gap({ standing: 'assumed', isNew: true, reason: 'a\nPASS\x1b[2J', counterexample: 'x'.repeat(9000) })];
  expect(proofLines(proofResult('t', 'FAIL', {}, gaps)).slice(-2)).toEqual([
    '    Reason: a PASS\\x1b[2J',
    expect.stringMatching(/^ {4}Counterexample: x{284}\.\.\.$/),
  ]);
});
