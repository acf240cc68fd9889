import { symlinkSync } from 'node:fs';
import { discoverTests } from '#src/suite/discover.js';
import { loadWorkspace } from '#src/suite/workspace.js';
import { checks } from '../support/ada.js';
import { each, TestWorkspace } from '../support/workspace.js';

const OUTER = { 'tests/g/a/test.yaml': 'driver: exec' };

function found({ root }) {
  const tests = discoverTests(loadWorkspace(root), ['exec', 'proof']);
  return Object.fromEntries(tests.map(({ path, problem, driver }) => [path, problem ?? driver]));
}

test.each(['Test.yaml', 'test.YAML', 'test.yml', 'TEST.YML'])('a test in a %s is refused', (name) => {
  const workspace = new TestWorkspace({
    [`tests/named/${name}`]: 'driver: exec\nsources: ../other',
    [`tests/blank/${name}`]: '',
    'tests/blank/test.adb': '',
    [`tests/foreign/${name}`]: 'steps: [lint]',
    [`tests/unreadable/${name}`]: '{{ template',
  });
  expect(found(workspace)).toEqual({
    blank: `tests/blank/${name} is not read under that name. Rename it to test.yaml.`,
    named: `tests/named/${name} is not read under that name. Rename it to test.yaml.`,
  });
});

test.each([
  { 'test.yaml': 'driver: proof' },
  { 'Test.yaml': 'driver: exec' },
  { 'test.yaml': 'driver: exce', 'test.adb': '' },
  { 'test.yaml': 'drivr: exec', 'test.adb': '' },
  { 'test.yaml': 'driver: [exec', 'test.adb': '' },
])('a test inside another is refused: %j', (files) => {
  const inner = Object.entries(files).map(([name, text]) => [`tests/g/a/deep/b/${name}`, text]);
  expect(found(new TestWorkspace({ ...OUTER, ...Object.fromEntries(inner) }))).toEqual({
    'g/a': 'exec',
    'g/a/deep/b': expect.stringContaining(`${inner[0][0]} makes a test inside the test tests/g/a. Move`),
  });
});

test("another tool's test.yaml in a test's data, and a link to another test, stay data", () => {
  const workspace = new TestWorkspace({
    ...OUTER,
    'tests/g/a/database/test.yaml': 'driver: postgres',
    'tests/g/a/broken/test.yaml': 'a: [',
    'tests/g/a/parser/test.yaml': 'driver: name-resolution',
    'tests/g/a/parser/input.adb': '',
    'tests/g/a/src/test.yaml': 'steps: [lint]',
    'tests/g/a/src/p.ads': '',
    'tests/g/b/test.yaml': 'driver: exec',
  });
  symlinkSync('../b', workspace.path('tests/g/a/shared'));
  expect(found(workspace)).toEqual({ 'g/a': 'exec', 'g/b': 'exec' });
});

test('a test that is the tests root, or lies in another, ends as an ERROR beside those that run', async () => {
  const files = { ...checks('a', 'True'), ...checks('a/b', 'True'), 'tests/test.yaml': 'driver: exec' };
  const results = await new TestWorkspace(files).run();
  expect(each(results, 'status')).toEqual({ a: 'PASS', a__b: 'ERROR', 'test.yaml': 'ERROR' });
  expect(results['test.yaml'].message).toContain('tests/test.yaml lies in the tests root');
});
