import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { repository, tempFolder } from '../support/folders.js';
import { each, TestWorkspace } from '../support/workspace.js';

const LONG = 600_000;

async function tarball() {
  const folder = tempFolder();
  const { stdout } = await execa('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder], {
    cwd: repository,
  });
  return join(folder, stdout.trim().split('\n').at(-1));
}

/** A repository of the files as they are now, committed or not. */
async function gitUrl() {
  const folder = tempFolder();
  const { stdout } = await execa('git', ['ls-files', '-coz', '--exclude-standard', ':!tools/test'], {
    cwd: repository,
  });
  for (const path of stdout.split('\0').filter(Boolean)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    cpSync(join(repository, path), join(folder, path), { force: false });
  }
  await execa(
    'sh',
    ['-c', 'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm all'],
    { cwd: folder },
  );
  return `git+file://${folder}`;
}

test.each([
  ["npm pack's tarball", tarball],
  ['a git URL', gitUrl],
])(
  'installed from %s, it proves and tests',
  async (_, source) => {
    const workspace = TestWorkspace.example('coverage_test/stack', 'model_proof/stack');
    rmSync(workspace.path('node_modules'), { recursive: true });
    const env = { NODE_V8_COVERAGE: '', NX_ISOLATE_PLUGINS: 'true' };
    expect(await workspace.start('npm', ['install', '--prefer-offline', '-D', await source()], { env })).toMatchObject({
      exitCode: 0,
    });
    expect(
      await workspace.start('npx', ['--no', '--', 'nx', 'run-many', '-t', 'prove', 'test'], { env }),
    ).toMatchObject({ exitCode: 0 });
    expect(each(workspace.results(), 'status')).toEqual({ coverage_test__stack: 'PASS', model_proof__stack: 'PASS' });
    expect((await workspace.start('npx', ['--no', '--', 'run-tests'], { env })).all).toContain(
      '2 of 2 tests came from the cache',
    );
  },
  LONG,
);
