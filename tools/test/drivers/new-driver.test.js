import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { execa } from 'execa';
import { copyOfPlugin, repository, writeFiles } from '../support/folders.js';
import { each, TestWorkspace } from '../support/workspace.js';

test('the driver of docs/adding-a-driver.md works as one new folder and one line', async () => {
  const [, source] = /```ts\n(.*?)```/s.exec(readFileSync(join(repository, 'docs/adding-a-driver.md'), 'utf8'));
  const plugin = copyOfPlugin();
  const table = readFileSync(join(plugin, 'dist/drivers/table.js'), 'utf8');
  writeFiles(plugin, {
    'dist/drivers/warnings/warnings.js': transformSync(source, { loader: 'ts' }).code,
    'dist/drivers/table.js': `import { warnings } from './warnings/warnings.js';\n${table.replace('DRIVERS = [', '$& warnings,')}`,
  });

  await execa(process.execPath, [join(repository, 'tools/bundle.js')], { cwd: plugin });

  const workspace = new TestWorkspace({
    'tests/clean/test.yaml': 'driver: warnings',
    'tests/clean/p.adb': 'procedure P is begin null; end P;',
    'tests/sloppy/test.yaml': 'driver: warnings',
    'tests/sloppy/p.adb': 'procedure P is Count : Integer; begin null; end P;',
  });
  workspace.usePlugin(plugin);
  await workspace.nx(['run-many', '-t', 'build'], { env: { NODE_V8_COVERAGE: '' } });
  expect(each(workspace.results(), 'message')).toEqual({ clean: '', sloppy: 'unexpected output' });
});
