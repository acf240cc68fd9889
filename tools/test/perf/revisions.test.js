import { main } from '../support/ada.js';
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
    const { exitCode, stdout, stderr } = await workspace.command('nx-ada', args);
    expect(stderr).toMatch(/Not timed in the working tree: FAIL +g__breaks/);
    expect(stdout).toContain('Only in the base: total g__breaks');
    expect(stdout).toMatch(/^solver: best [\d.]+, worst [\d.]+, geometric mean [\d.]+\ntotal: best/m);
    expect(stdout + stderr).not.toContain('left_out');
    expect(exitCode).toBe(1);
    expect(await workspace.git('status', '--short', '--ignored')).toBe(' M tests/g/breaks/test.adb\n!! node_modules/');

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
