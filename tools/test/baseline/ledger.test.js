import fc from 'fast-check';
import { counterexampleIn, gistOf } from '#src/baseline/check-messages.js';
import { differences } from '#src/baseline/compare.js';
import { ledgerOf, ledgerText, readLedger } from '#src/baseline/ledger.js';

const topics = fc.array(
  fc.record({
    file: fc.constantFrom('p.adb', 'src/p.adb', 'odd, name.1.ada', 'größe.ads'),
    subprogram: fc.constantFrom('P.Add', 'P."+"', 'P."/="', 'P.Größe', ''),
    standing: fc.constantFrom('unproved', 'justified', 'assumed', 'not_analysed'),
    kind: fc.constantFrom('overflow check', 'pragma Assume', 'body not in SPARK'),
  }),
);

test('a ledger reads back as it was written, in any order and however it was saved', () => {
  const savings = fc.constantFrom(
    (text) => text,
    (text) => text.replaceAll('\n', '\r\n'),
    (text) => text.replaceAll('\n', ' \n\n\t-- a remark\n  '),
    (text) => text.trimEnd().split('\n').reverse().join('\n'),
  );
  const property = fc.property(topics, savings, (listed, save) => {
    const ledger = ledgerOf(listed);
    expect(readLedger(save(ledgerText(ledger)), 'test.out')).toEqual(ledger);
    expect(ledgerText(ledgerOf(listed.toReversed()))).toBe(ledgerText(ledger));
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});

test('a line that is no entry is named, and a baseline of messages is no ledger', () => {
  expect(() => readLedger('p.adb, P: 1 unproved (assert)\n<<<<<<< HEAD\n', 'test.out')).toThrow(
    /^test\.out:2: .*<<<<<<< HEAD/,
  );
  expect(readLedger('p.adb:1:2: medium: assertion might fail (e.g. when X = 1)\n', 'test.out')).toBeUndefined();
});

test('the gist of a message is the same on every release, and keeps the instances', () => {
  const worded = [
    'medium: range check might fail, in instantiation at p.ads:7 [possible fix: subprogram at line 3 should mention C]',
    'high: range check might fail, cannot prove upper bound for A (I) + 1, in instantiation at p.ads:9 (e.g. when I = 2) [provers gave up]',
  ];
  expect(worded.map(gistOf)).toEqual(Array(2).fill('range check might fail, in instantiation at p.ads:'));
  expect(counterexampleIn('high: x (e.g. when A = (1 => 0) and I = 2) [reason for check: a (b)]')).toBe(
    'A = (1 => 0) and I = 2',
  );
});

test("how the provers failed counts in a program's output alone", async () => {
  const [plain, told] = [
    'p.adb:1:1: medium: x\n',
    'p.adb:1:1: medium: x [provers reached step limit before completing the proof]\n',
  ];
  for (const style of ['proof', 'build']) {
    expect([await differences(plain, told, style), await differences(told, plain, style)]).toEqual([
      undefined,
      undefined,
    ]);
  }
  expect(await differences(plain, told, 'program')).toContain('provers reached');
});
