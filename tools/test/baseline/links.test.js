import { symlinkSync } from 'node:fs';
import { writeBaseline } from '#src/baseline/compare.js';
import { prints } from '../support/ada.js';
import { TestWorkspace } from '../support/workspace.js';

function linkedBaseline() {
  const workspace = new TestWorkspace({
    'tests/a/test.yaml': 'driver: exec',
    'tests/a/test.adb': prints('new'),
    'tests/b/test.out': 'old\n',
  });
  symlinkSync('../b/test.out', workspace.path('tests/a/test.out'));
  return workspace;
}

test('--rewrite names the file that a link led it to', async () => {
  const workspace = linkedBaseline();
  const { a } = await workspace.run({ rewrite: true });
  expect(a.message).toBe('unexpected output (baseline updated, through a link, at tests/b/test.out)');
  expect(workspace.read('tests/b/test.out')).toBe('new\n');
});

test('accept names it too', async () => {
  const workspace = linkedBaseline();
  await workspace.run();
  const { stdout } = await workspace.command('nx-ada', ['accept']);
  expect(stdout).toBe('a: wrote test.out, through a link, at tests/b/test.out');
});

test('a linked folder in the test counts as a link, and a link to the test or a removed one does not', () => {
  const workspace = linkedBaseline();
  symlinkSync('../b', workspace.path('tests/a/expected'));
  symlinkSync('b', workspace.path('tests/c'));
  const write = (test, file, content) => writeBaseline(workspace.root, workspace.path(test), { file, content });
  expect(write('tests/a', 'test.out', null)).toBe('');
  expect(workspace.read('tests/b/test.out')).toBe('old\n');
  expect(write('tests/c', 'test.out', 'own')).toBe('');
  expect(write('tests/a', 'expected/test.out', 'new')).toBe(', through a link, at tests/b/test.out');
  expect(write('tests/a', 'expected/test.out', null)).toBe(', through a link, at tests/b/test.out');
});
