import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Libraries } from '#src/library/libraries.js';
import { readCatalogue } from '#src/plan/catalogue.js';
import { loadWorkspace } from '#src/suite/workspace.js';
import { sharedData, testWithSharedData } from '../support/conditions.js';
import { TestWorkspace } from '../support/workspace.js';

const catalogue = ({ root }) => readCatalogue(new Libraries(loadWorkspace(root), {}, {}));
const entryFor = (yaml) => catalogue(new TestWorkspace({ 'tests/t/test.yaml': yaml, 'tests/t/test.adb': '' }))[0];
const laughs = [
  'a: &a [x, x, x, x, x, x, x, x, x]',
  ...[...'bcdefghi'].map((name, index) => `${name}: &${name} [${Array(9).fill(`*${'abcdefgh'[index]}`)}]`),
];

test.each([
  [
    'driver: proof\n\nswitches: -u',
    'tests/t/test.yaml:3: switches: expected a list, such as [a, b], but found "-u"',
    ['prove'],
  ],
  ['driver: exec\ntimeot: 3', 'tests/t/test.yaml:2: unknown key "timeot" (did you mean "timeout"?)', ['test']],
  ['driver: exec\nlarge: maybe', 'test.yaml:2: large: expected true or false, but found "maybe"', ['test']],
  ['driver: exec\nruns:\n  - args: x', 'test.yaml:3: runs.0.args: expected a list', ['test']],
  ['driver: build\nbinary: ../../x', 'binary: expected a relative path inside the test directory', ['build']],
  ['driver: prof', 'test.yaml:1: driver: unknown driver "prof" (did you mean "proof"?)', ['test', 'prove', 'build']],
  ['driver: legacy', 'unknown driver "legacy"', ['test', 'prove', 'build']],
  ['driver:\u00a0exec\nlarge: true', 'in "driver:<no-break space>exec"', ['test', 'prove', 'build']],
  [`driver: ${'['.repeat(50_000)}`, 'not valid YAML', ['test', 'prove', 'build']],
  ['drivr: exec', 'no driver is named', ['test', 'prove', 'build']],
  ['', 'no driver is named', ['test', 'prove', 'build']],
  ['driver: exec\ndriver: proof', 'test.yaml:2: not valid YAML', ['test', 'prove', 'build']],
  ['driver: exec\nruns:\n\t- x', 'test.yaml:3: not valid YAML: Tabs', ['test', 'prove', 'build']],
  [laughs.join('\n'), 'not valid YAML: Excessive alias count', ['test', 'prove', 'build']],
  [`driver: exec\n#${'x'.repeat(2 ** 20)}`, 'larger than the limit of 1024 KiB', ['test', 'prove', 'build']],
  [Buffer.from('\ufeffdriver: exec', 'utf16le'), 'is not UTF-8 text. Save it as UTF-8.', ['test', 'prove', 'build']],
  [
    `driver: exec\nmatrix: {${[...'abcdefghijklmn'].map((name) => `${name}: [x, y]`)}}`,
    'over the limit of 10000',
    ['test'],
  ],
])('a broken test.yaml (%#) says what is wrong', (yaml, problem, targets) => {
  expect(entryFor(yaml)).toMatchObject({ targets, test: { problem: expect.stringContaining(problem) } });
});

test('scalars stay text until their field converts them', () => {
  const { settings } = entryFor(
    '\ufeffdriver: proof\r\nlarge: yes\r\nsteps: 0\r\nswitches: [On, Y, 1.10, null]\r\n',
  ).runnable;
  expect(settings).toMatchObject({ large: true, steps: 0, switches: ['On', 'Y', '1.10', 'null'] });
});

test('linked, looping, legacy, foreign and clashing folders', () => {
  const workspace = new TestWorkspace({
    'elsewhere/deep/test.yaml': 'driver: exec',
    'tests/a/b/test.yaml': 'driver: exec',
    'tests/a/b/inner/test.yaml': 'driver: exec',
    'tests/a__b/test.yaml': 'driver: exec',
    'tests/script/test.py': '',
    'tests/declared/test.yaml': 'prove_all:\n  steps: 1',
    'tests/foreign/test.yaml': 'steps: [lint]',
  });
  symlinkSync('../elsewhere', workspace.path('tests/linked'));
  symlinkSync('..', workspace.path('tests/a/loop'));
  symlinkSync('nowhere', workspace.path('tests/dangling'));
  const found = catalogue(workspace).map(({ project, test }) => [project, test.problem ?? test.driver]);
  expect(Object.fromEntries(found)).toEqual({
    a__b: 'tests/a/b and tests/a__b have the same name. Rename one.',
    'a__b~2': expect.stringContaining('same name'),
    a__b__inner: expect.stringContaining('makes a test inside the test tests/a/b.'),
    dangling: expect.stringContaining('leads nowhere'),
    declared: 'legacy',
    linked__deep: 'exec',
    script: 'legacy',
  });
});

test.each([
  ['{ "libaries": {} }', 'workspace.json: unknown key "libaries" (did you mean "libraries"?)'],
  ['{ "libraries": { "a": {} } }', 'libraries.a: expected either "project", or "preset"'],
  ['{ // why\n "tests": "t", "env" }', 'workspace.json:2: not valid JSON'],
])('workspace.json %s is refused', (content, problem) => {
  expect(() => loadWorkspace(new TestWorkspace({ 'workspace.json': content }).root)).toThrow(problem);
});

testWithSharedData("all of upstream's test.yaml files load", () => {
  const workspace = new TestWorkspace({}, null);
  cpSync(join(sharedData, 'sparklib-yaml/tests'), workspace.path('tests'), { recursive: true });
  const entries = catalogue(workspace);
  expect(entries.flatMap(({ test }) => test.problem ?? [])).toEqual([]);
  expect(entries.filter(({ test }) => test.driver !== 'legacy')).toHaveLength(57);
  expect(entries.filter(({ test }) => test.driver === 'legacy')).toHaveLength(10);
});
