import { createHash } from 'node:crypto';
import { expand } from '#src/drivers/trace/cases/expand.js';
import { reduce } from '#src/drivers/trace/cases/reduce.js';
import { caseOf } from '#src/drivers/trace/cases/spaces.js';
import { caseText, Forms } from '#src/drivers/trace/cases/steps.js';
import { judgeCases, stoppingStep } from '#src/drivers/trace/judge-cases.js';
import { parseTrace } from '#src/drivers/trace/language/parse.js';
import { outlineOf } from '#src/drivers/trace/outline.js';
import { programFor } from '#src/drivers/trace/program.js';
import { readExtent } from '#src/drivers/trace/settings.js';
import { trace as driver } from '#src/drivers/trace/trace.js';
import { withHarness } from '#src/harness/harness.js';
import { jest } from '@jest/globals';
import { TestWorkspace } from '../../support/workspace.js';
import { letterOf, recorded, traceTest, twins } from './support.js';

const byName = Object.fromEntries(recorded.cases.map((each) => [each.name, each]));
const spaceOf = (text) => expand('t', parseTrace(text, 5), new Forms(), new Map());
/** VDMJ prints empty brackets. */
const printed = (steps) => caseText(steps).replaceAll(/(?<=^|; )([A-Z]\w*)(?=;|$)/g, '$1()');

/** Where VDMJ has a defect, what is right. */
const CORRECTED = {
  letShadow: [{ calls: 'Push(1); Push(7); Push(1)' }, { calls: 'Push(2); Push(7); Push(2)' }],
  filterShorter: [{}, { verdict: 'FILTERED', by: 1, results: undefined, stoppedAt: undefined }, {}],
};
/** VDMJ prints some arguments evaluated and others not. We print them as written, with the values bound. */
const PRINTED = {
  argError: [{ calls: 'Deposit(10 / 0)' }, { calls: 'Deposit(10 / 1)' }],
  argFunctionPre: [{ calls: 'Deposit(Half(1))' }, { calls: 'Deposit(Half(2))' }],
};

function asRecorded({ number, steps, verdict, by, outcome }) {
  const record = { n: number, calls: printed(steps), verdict: verdict.toUpperCase(), by };
  if (!outcome) return record;
  const stop = verdict === 'passed' ? steps.length : stoppingStep(steps, outcome);
  const values = [...outcome.values];
  const results = steps
    .slice(0, stop)
    .filter(({ kind }) => kind !== 'binding')
    .map(({ kind }) => JSON.parse((kind === 'call' && values.shift()) || 'null'));
  return { ...record, results, stoppedAt: verdict === 'passed' ? undefined : results.length + 1 };
}

/** Every judged case by test and trace, where a result keeps only a sample. */
async function judgeAll(files, flags = {}) {
  const judged = {};
  const spy = jest.spyOn(driver, 'run').mockImplementation(async (settings, run) => {
    const { traces, forms } = await outlineOf(settings, run, readExtent(settings, flags));
    await withHarness(run, settings, programFor(settings, run, forms.all), async (harness) => {
      for (const trace of traces) {
        const cases = ((judged[run.setting.test.name] ??= {})[trace.name] = []);
        for await (const batch of judgeCases(harness, trace)) cases.push(...batch);
      }
    });
  });
  const results = await new TestWorkspace(files).run().finally(() => spy.mockRestore());
  for (const result of Object.values(results)) expect(result).toMatchObject({ status: 'PASS', message: '' });
  return judged;
}

const totalsOf = (cases) =>
  Object.fromEntries(
    ['PASSED', 'FAILED', 'INCONCLUSIVE', 'FILTERED'].map((name) => [
      name,
      cases.filter(({ verdict }) => verdict === name.toLowerCase()).length,
    ]),
  );

/** VDMJ's defect: a case is filtered only by one that has no more steps than itself. */
function withShorterCasesRun(cases) {
  const shortest = new Map();
  return cases.map(({ number, steps, verdict, by = number }) => {
    if (shortest.get(by) <= steps.length) return { verdict };
    shortest.set(by, steps.length);
    return { verdict: cases[by - 1].verdict };
  });
}

const tracesOf = (cases) => Object.fromEntries(cases.map(({ name, trace }) => [name, trace.replace(' div ', ' / ')]));

describe('against VDMJ', () => {
  const mix4 = recorded.benchmarkTraces.find(({ name }) => name === 'mix4');
  const mended = recorded.cases.filter((each) => each.totalsWithBugFixed);
  let judged;
  beforeAll(async () => {
    const of = (spec) => recorded.cases.filter((each) => each.spec === spec);
    const fixed = { ...twins, 'stacks.adb': twins['stacks.adb'].replace('Positive := 1;', 'Positive := S.Last - 1;') };
    judged = await judgeAll({
      ...traceTest('stack', { with: ['The_Stack'], traces: tracesOf([...of('stack'), mix4]) }, twins),
      ...traceTest('account', { with: ['Account'], traces: tracesOf(of('account')) }, twins),
      ...traceTest('mended', { with: ['The_Stack'], traces: tracesOf(mended) }, fixed),
    });
  }, 120_000);

  test.each(recorded.cases.filter(({ tests }) => tests))(
    '$name has the same cases, verdicts and values',
    ({ name, spec, tests }) => {
      const changes = CORRECTED[name] ?? PRINTED[name] ?? [];
      const expected = tests.map((each, index) => ({ ...each, cause: undefined, ...changes[index] }));
      expect(judged[spec][name].map(asRecorded)).toEqual(expected);
    },
  );

  test.each(recorded.cases.filter(({ tests }) => !tests))('$name has the same cases and verdicts', (expected) => {
    const cases = judged.stack[expected.name];
    const calls = cases.map(({ steps }) => `${printed(steps)}\n`).join('');
    expect(createHash('sha256').update(calls).digest('hex')).toBe(expected.callsSha256);
    expect(cases.map(letterOf).join('')).toBe(expected.verdicts);
  });

  test('the totals agree for 10,000 mixed cases, and with the bug mended', () => {
    expect(totalsOf(withShorterCasesRun(judged.stack.mix4))).toEqual(mix4.totals);
    for (const { name, totalsWithBugFixed } of mended)
      expect([name, totalsOf(judged.mended[name])]).toEqual([name, totalsWithBugFixed]);
  });

  test.each(recorded.ranges)('a range ignores the reduction, and cases outside it filter nothing', async (range) => {
    const settings = { with: ['The_Stack'], traces: { t: byName[range.case].trace }, reduce: { percent: 10 } };
    const { ranged } = await judgeAll(traceTest('ranged', settings, twins), { case: [`${range.from}-${range.to}`] });
    expect(ranged.t.map(asRecorded)).toEqual(range.tests.map((each) => ({ ...each, cause: undefined })));
  });

  test.each(recorded.reductions)('$type at $percent% with seed $seed keeps the same cases', (reduction) => {
    const { size, at } = reduce(spaceOf(byName[reduction.case].trace), {
      ...reduction,
      type: reduction.type.toLowerCase(),
    });
    expect(Array.from({ length: size }, (_, position) => at(position))).toEqual(reduction.kept);
  });

  test.each(recorded.benchmarkTraces)('$name is counted and indexed without a listing', ({ trace, count }) => {
    const space = spaceOf(trace);
    expect(space.count).toBe(count);
    expect(caseText(caseOf(space, count))).toMatch(/^(Clear; Size(; |$))+$|^(Clear(; |$))+$/);
  });
});
