import fc from 'fast-check';
import { differences, textOf } from '#src/baseline/compare.js';
import { analysisReport, comparedLines, sortByLocation } from '#src/baseline/normalise.js';

const message = fc.stringMatching(/^[a-c]\.adb:[0-9]{1,2}:1: (medium|high): [a-z]{1,3}$/);

test('a proof baseline ignores order, info lines and line endings, but counts repeats', async () => {
  const property = fc.asyncProperty(fc.array(message, { minLength: 1 }), async (lines) => {
    const output = textOf(lines);
    expect(
      await differences(['a.adb:1:1: info: proved', ...lines.toReversed()].join('\r\n'), output, 'proof'),
    ).toBeUndefined();
    expect(await differences(textOf([...lines, lines[0]]), output, 'proof')).toContain(`-${lines[0]}`);
    expect(await differences(textOf(comparedLines(output, 'proof')), output, 'proof')).toBeUndefined();
  });
  await fc.assert(property, { seed: 5, numRuns: 100 });
});

test.each([
  ['proof', '', '\n\n', true],
  ['proof', 'a \n  \n\n', 'a', true],
  ['proof', 'a b', 'a  b', false],
  ['build', ' a \n\nb', 'a\nb\n', true],
  ['build', 'a\nb', 'b\na', false],
  ['build', 'a b', 'a  b', false],
  ['program', 'a\r\n', 'a\n\n', true],
  ['program', 'a\nb', 'a\n\nb', false],
])('%s: %j against %j', async (style, baseline, output, same) => {
  expect((await differences(baseline, output, style)) === undefined).toBe(same);
});

test('diagnostics sort by file, then by line as a number', () => {
  expect(sortByLocation(['no place', 'b.adb:1:1: x', 'a.adb:10:1: x', 'a.adb:9:2: x'])).toEqual([
    'a.adb:9:2: x',
    'a.adb:10:1: x',
    'b.adb:1:1: x',
    'no place',
  ]);
});

test('the analysis report loses its places and counts, and keeps its order', () => {
  const report = analysisReport(
    'Summary\n\nAnalyzed 1 unit\nin unit p\n  Z at p.ads.in:3:4 flow analyzed (0 errors, 2 checks, 0 warnings) and proved (2 checks)\n' +
      '  A at p.adb:9 flow analyzed (0 errors, 0 checks, 0 warnings) and not proved, 0 checks out of 1 proved\n\n',
  );
  expect(comparedLines(`b\na\n\n\n${report}`, 'proof')).toEqual([
    ...['a', 'b', '', 'Analyzed 1 unit', 'in unit p'],
    '  Z at p.ads.in flow analyzed (0 errors, 0 warnings) and proved',
    '  A at p.adb flow analyzed (0 errors, 0 warnings) and not proved',
  ]);
});
