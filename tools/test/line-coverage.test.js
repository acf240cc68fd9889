import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { execa } from 'execa';
import ts from 'typescript';
import { repository, tempFolder, writeFiles } from './support/folders.js';

// Each line that holds code says where it runs.
const SOURCES = {
  'lib.ts': `/** Comments and types hold no code. */
export interface Pair {
  a: number;
}
export function half(n: number): number { // both
  if (n < 0) { // both
    return 0; // module
  }
  if (n > 100) { // bundle
    throw new Error('too large'); // never
  }
  return n / 2; // bundle
}
export function leftOutOfTheBundle(): string { // never
  return 'é'; // never
}
`,
  'main.ts': "import { half } from './lib.js';\nconsole.log(half(4)); // bundle\n",
  'unloaded.ts': 'export const one = 1; // never\n',
};

function builtProject() {
  const root = tempFolder({ 'package.json': '{ "type": "module" }' });
  for (const [name, source] of Object.entries(SOURCES)) {
    const compilerOptions = { target: 'ES2023', module: 'ESNext', sourceMap: true };
    const { outputText, sourceMapText } = ts.transpileModule(source, { fileName: name, compilerOptions });
    const compiled = `dist/${name.replace('.ts', '.js')}`;
    const map = JSON.stringify({ ...JSON.parse(sourceMapText), sources: [`../tools/src/${name}`] });
    writeFiles(root, { [`tools/src/${name}`]: source, [compiled]: outputText, [`${compiled}.map`]: map });
  }
  const options = { bundle: true, format: 'esm', minifyWhitespace: true, sourcemap: 'external' };
  buildSync({ ...options, absWorkingDir: root, entryPoints: ['dist/main.js'], outdir: 'dist/bundle' });
  mkdirSync(join(root, 'dist/bundle-maps'));
  renameSync(join(root, 'dist/bundle/main.js.map'), join(root, 'dist/bundle-maps/main.js.map'));
  return root;
}

test('a line counts if it ran in its module or in the bundle, and not if the bundle left it out', async () => {
  const cwd = builtProject();
  const node = (args, folder) =>
    execa(process.execPath, args, { cwd, reject: false, env: { NODE_V8_COVERAGE: folder } });
  const measure = () => node([join(repository, 'tools/line-coverage.js'), 'v8'], '');
  await node(['dist/bundle/main.js'], 'v8');
  expect((await measure()).stdout).toContain('5 of 10 lines ran');
  await node(['-e', "import('./dist/lib.js').then(({ half }) => half(-1))"], 'v8');
  expect(await measure()).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('6 of 10 lines ran'),
    stderr: 'That is below the floor of 90%.',
  });
  expect(readFileSync(join(cwd, 'coverage/lib.ts.html'), 'utf8').match(/cline-no/g)).toHaveLength(3);
});
