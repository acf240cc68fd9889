import { renameSync, symlinkSync } from 'node:fs';
import { checks, main, WITH_LIBRARY } from '../support/ada.js';
import { testWithTool } from '../support/conditions.js';
import { TestWorkspace } from '../support/workspace.js';

const exec = (name, statement) => ({
  [`tests/${name}/test.yaml`]: 'driver: exec',
  [`tests/${name}/test.adb`]: main(statement),
});

testWithTool('why3')(
  'each side runs its own revision, with solver time apart, and nothing is left behind',
  async () => {
    const workspace = new TestWorkspace({
      ...exec('g/breaks', 'null;'),
      ...exec('g/left_out', 'null;'),
      'tests/model/test.yaml': 'driver: why3',
      'tests/model/m.mlw': 'module M use int.Int goal g: forall x: int. x < x + 1 end',
    });
    await workspace.commit();
    workspace.write(exec('g/breaks', 'raise Program_Error;'));
    const args = ['perf', 'all', '~g/left_out', '--base=HEAD', '--rounds=4', '--threshold=1000'];
    // As in a git hook.
    const env = { GIT_DIR: workspace.path('.git'), GIT_INDEX_FILE: workspace.path('.git/index') };
    const { exitCode, stdout, stderr } = await workspace.command('nx-ada', args, { env });
    expect(stderr).toMatch(/Not timed in the working tree: FAIL +g__breaks/);
    expect(stdout).toContain('Only in the base: total g__breaks');
    expect(stdout).toMatch(/^solver: best [\d.]+, worst [\d.]+, geometric mean [\d.]+\ntotal: best/m);
    expect(stdout + stderr).not.toContain('left_out');
    expect(exitCode).toBe(1);
    expect(await workspace.git('status', '--short', '--branch', '--ignored')).toBe(
      '## main\n M tests/g/breaks/test.adb\n!! node_modules/',
    );

    const unknown = await workspace.command('nx-ada', ['perf', 'all', '--base=nowhere']);
    expect(unknown).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('no revision "nowhere"') });
  },
);

test('a base that would read the library of the working tree is refused', async () => {
  const workspace = TestWorkspace.example('coverage_test/stack');
  await workspace.commit();
  const env = { SPARKLIB_PROJECT_PATH: workspace.path('libs/sample') };
  const ending = await workspace.command('nx-ada', ['perf', 'all', '--base=HEAD'], { env });
  expect(ending).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('of the working tree') });
});

test('so is one that would read the rest of the repository, or the tests, through a link', async () => {
  for (const [path, link] of [
    ['lib', 'lib'],
    ['suite', 'tests'],
  ]) {
    const files = {
      'lib/lib.gpr': 'project Lib is end Lib;',
      'lib/lib.ads': 'package Lib is end Lib;',
      ...checks('t', 'True', ['Lib']),
    };
    const workspace = new TestWorkspace(files, WITH_LIBRARY, 'repository/ada');
    renameSync(workspace.path(link), workspace.path('..', path));
    symlinkSync(workspace.path('..', path), workspace.path(link));
    await workspace.git('init', '-q', '..');
    await workspace.git('add', '..');
    await workspace.git('commit', '-qm', 'state');
    const ending = await workspace.command('nx-ada', ['perf', 'all', '--base=HEAD']);
    expect(ending).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(`repository/${path}/.* working tree`) });
  }
});
