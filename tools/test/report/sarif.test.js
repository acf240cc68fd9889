import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../support/folders.js';
import { testWithTool } from '../support/conditions.js';
import { TestWorkspace } from '../support/workspace.js';
import { gap, reportsOf, result } from './results.js';

const check = (file, line, message) => gap({ file, line, message: `medium: ${message}` });
const proof = (path, status, ...gaps) => result(path, status, { proof: { subprograms: [], gaps } });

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

test('checks have paths from the top of the repository, and are errors only where a test fails', () => {
  const root = join(tempFolder({ '.git/HEAD': '', 'ada/src/a #1.adb': '' }), 'ada');
  const shared = check('src/a #1.adb', 7, 'overflow check might fail [reason for check: {X}]');
  const { results } = runOf(
    [
      proof('known', 'PASS', shared, check('src/a #1.adb', 9, '"X" might not be initialized (e.g. when X = 0)')),
      proof('new', 'FAIL', shared, shared, check('a-cofove.ads', 40, 'precondition might fail, cannot prove X')),
    ],
    { root },
  );
  expect(results.map((each) => [each.ruleId, each.level, placeOf(each)])).toEqual([
    ['overflow-check-might-fail', 'error', 'ada/src/a%20%231.adb:7:3'],
    ['might-not-be-initialized', 'note', 'ada/src/a%20%231.adb:9:3'],
    ['precondition-might-fail', 'error', 'ada/tests/new/test.yaml:1:1'],
  ]);
  expect(results[0].message.text).toBe(
    'medium: overflow check might fail \\[reason for check: {{X}}\\]. Failing: new.',
  );
  expect(results[2].message.text).toMatch(/^a-cofove.ads:40:3: /);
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
