import { main } from '../support/ada.js';
import { gpr, valuePackage } from '../support/projects.js';
import { wrapped } from '../support/stand-ins.js';
import { TestWorkspace } from '../support/workspace.js';

/** As Alire does, it talks, generates a configuration project, and sets the paths of tools and dependencies. */
const LAUNCHER = `#!/bin/sh
echo "Synchronizing workspace"
mkdir -p config
echo "abstract project App_Config is Folder := \\"$(cat choice)\\"; end App_Config;" > config/app_config.gpr
export PATH="$PWD/../toolchain:$PATH" GPR_PROJECT_PATH="$PWD/../dependencies"
shift
"$@"
echo "A=farewell"
`;

test("the tools, dependencies and generated configuration behind a launcher are in a test's key", async () => {
  const workspace = new TestWorkspace(
    {
      launch: LAUNCHER,
      choice: 'a',
      '../toolchain/gprbuild': wrapped('gprbuild'),
      '../dependencies/dep.gpr': gpr('Dep'),
      '../dependencies/d.ads': valuePackage('D', '1'),
      'app.gpr': gpr('App', 'for Source_Dirs use (App_Config.Folder);', ['config/app_config.gpr', 'dep']),
      'a/p.ads': valuePackage('P', 'D.Value', ['D']),
      'b/p.ads': valuePackage('P', '0'),
      'tests/t/test.yaml': 'driver: exec',
      'tests/t/test.adb': main('pragma Assert (Value = 1);', ['P']),
    },
    { libraries: { app: { project: 'app.gpr' } }, launcher: ['./launch', '--'] },
  );
  expect((await workspace.run()).t).toMatchObject({ status: 'PASS' });
  const key = async () => (await workspace.plan()).tickets['tests/t'].test.key;
  const keys = [await key(), await key()];
  for (const change of [
    { '../toolchain/gprbuild': wrapped('gprbuild', ': newer') },
    { '../dependencies/d.ads': valuePackage('D', '2') },
    { choice: 'b' },
  ]) {
    workspace.write(change);
    keys.push(await key());
  }
  expect(keys[1]).toBe(keys[0]);
  expect(new Set(keys).size).toBe(4);
  expect((await workspace.run()).t.log).toContain('ASSERTION_ERROR');
});

test.each([
  [['no-such-launcher'], 'ENOENT'],
  [['sh', '-c', 'echo no crate here; exit 1'], 'no crate here'],
  [['true'], 'could not run a command'],
])('the launcher %j stops the run, with the cause', async (launcher, cause) => {
  await expect(new TestWorkspace({}, { libraries: {}, launcher }).plan()).rejects.toThrow(
    new RegExp(`workspace.json: launcher: .*${cause}`, 's'),
  );
});
