import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../support/folders.js';
import { testWithTool } from '../support/conditions.js';
import { TestWorkspace } from '../support/workspace.js';
import { gap, MIXED_PROOFS, proofResult, reportsOf, result } from './results.js';

const proof = (path, status, ...gaps) => proofResult(path, status, {}, gaps);

/** The one run of the log, after checking what every reader relies on. */
function runOf(results, facts) {
  const log = JSON.parse(readFileSync(reportsOf(results, facts)('unproved.sarif'), 'utf8'));
  expect(log).toMatchObject({ version: '2.1.0', runs: [{ tool: { driver: { name: 'nx-ada' } } }] });
  const [run] = log.runs;
  expect(run.tool.driver.rules.map(({ id }) => id)).toEqual(
    [...new Set(run.results.map(({ ruleId }) => ruleId))].sort(),
  );
  return run;
}

function placeOf({ locations: [{ physicalLocation }] }) {
  const { artifactLocation, region } = physicalLocation;
  return `${artifactLocation.uri}:${region.startLine}:${region.startColumn}`;
}

test('gaps have paths from the top of the repository, and one that several tests report is one result', () => {
  const root = join(tempFolder({ '.git/HEAD': '', 'ada/src/a #1.adb': '' }), 'ada');
  const shared = gap({ file: 'src/a #1.adb', message: 'medium: might fail [reason for check: {X}]' });
  const fresh = { ...shared, isNew: true };
  const { results } = runOf(
    [
      proof('known', 'PASS', shared, { ...shared, line: 9 }),
      proof('new', 'FAIL', fresh, fresh, gap({ file: 'a-cofove.ads', line: 40, isNew: true })),
    ],
    { root },
  );
  expect(results.map((each) => [each.level, placeOf(each)])).toEqual([
    ['error', 'ada/src/a%20%231.adb:7:3'],
    ['error', 'ada/tests/new/test.yaml:1:1'],
    ['note', 'ada/src/a%20%231.adb:9:3'],
  ]);
  expect(results[0].message.text).toBe(
    'Unproved in Stacks.Push: medium: might fail \\[reason for check: {{X}}\\]\nFailing: new.',
  );
  expect(results[1].message.text).toMatch(/^a-cofove.ads:40:3: /);
});

test.each([
  [true, 'FAIL', 'error', 'new'],
  [true, 'XFAIL', 'note', 'new'],
  [false, 'FAIL', 'note', 'unchanged'],
  [false, 'PASS', 'note', 'unchanged'],
])('only a new gap of a test that fails the run is an error: %s in %s', (isNew, status, level, baselineState) => {
  expect(runOf([proof('t', status, gap({ isNew }))]).results).toMatchObject([{ level, baselineState }]);
});

test('each gap has a rule by standing and kind, its subprogram, its reason and its counterexample', () => {
  const { results } = runOf(MIXED_PROOFS);
  const named = (fullyQualifiedName) => [{ logicalLocations: [{ fullyQualifiedName, kind: 'function' }] }];
  const saying = (text) => ({ text: expect.stringContaining(text) });
  expect(results).toMatchObject([
    {
      ruleId: 'unproved/range-check',
      locations: named('Stacks.Push'),
      message: saying('Counterexample: Size = 101'),
      properties: { counterexample: 'Size = 101' },
      suppressions: [],
    },
    {
      ruleId: 'justified/range-check',
      locations: named('Stacks.Pop'),
      suppressions: [{ kind: 'inSource', status: 'accepted', justification: 'Never empty' }],
    },
    { ruleId: 'assumed/pragma-assume', message: saying('Reason: By the hardware'), suppressions: [] },
    { ruleId: 'not-analysed/body-not-in-spark', locations: named('IO.Dump'), suppressions: [] },
  ]);
});

test('a new justification is not yet accepted, and a gap in no subprogram is in its unit', () => {
  const { results } = runOf([proof('t', 'FAIL', gap({ standing: 'justified', subprogram: '', isNew: true }))]);
  expect(results).toMatchObject([
    {
      level: 'error',
      suppressions: [{ status: 'underReview' }],
      locations: [{ logicalLocations: [{ fullyQualifiedName: 'stacks', kind: 'module' }] }],
    },
  ]);
});

test('an empty log tells a clean run from one that could not be judged', () => {
  const succeeded = (...given) => runOf(...given).invocations[0].executionSuccessful;
  expect(succeeded([result('t')])).toBe(true);
  expect(succeeded([result('t', 'ERROR')])).toBe(false);
  expect(succeeded([result('t')], { problems: ['A shard is missing.'] })).toBe(false);
});

testWithTool('why3')("a real prover's unproved goal is at its line in the user's file", async () => {
  const workspace = new TestWorkspace({
    'tests/m/test.yaml': 'driver: why3',
    'tests/m/model.mlw': 'module M\n  use int.Int\n  goal wrong: forall x: int. x > 0\nend\n',
  });
  const { results } = runOf(Object.values(await workspace.run()), { root: workspace.root });
  expect(results.map((each) => [each.level, placeOf(each)])).toEqual([
    ['error', expect.stringMatching(/^tests\/m\/model.mlw:3:/)],
  ]);
});
