// Part of the build. Each run loads the plugin in up to three processes, and a bundle loads in a third of the time.
import { chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

const FOLDER = 'dist/bundle';
/** For tools/line-coverage.js. They lie apart from the bundle, all of which each run reads for its keys. */
const MAPS = 'dist/bundle-maps';
const COMMANDS = ['nx-ada', 'run-tests', 'update-session-test'].map((name) => `cli/bin/${name}.js`);
const EXECUTORS = ['nx/executors/executor.js', 'nx/executors/coverage-executor.js'];
const ENTRIES = ['nx/plugin.js', ...EXECUTORS, ...COMMANDS];
/** The libraries that every run loads. The others load on demand, from node_modules. */
const INLINED = [
  'commander',
  'fast-xml-builder',
  'fastest-levenshtein',
  'html-escaper',
  'ignore',
  'jsonc-parser',
  'shlex',
  'smol-toml',
  'yaml',
  'yargs-parser',
  'zod',
];

await build({
  entryPoints: ['dist/report/page/browser/main.js'],
  outfile: 'dist/report/page/script.js',
  bundle: true,
  format: 'esm',
  logLevel: 'warning',
});

rmSync('dist/code-cache', { recursive: true, force: true });
for (const folder of [FOLDER, MAPS]) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
}
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const common = {
  bundle: true,
  platform: 'node',
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  sourcemap: 'external',
  sourcesContent: false,
  external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
  logLevel: 'warning',
};
await build({
  ...common,
  entryPoints: ENTRIES.map((entry) => join('dist', entry)),
  entryNames: '[name]',
  outdir: FOLDER,
  splitting: true,
  format: 'esm',
  // CommonJS libraries require Node's own modules.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
});
// For tools/src/cli/compiled-script.ts.
await build({
  ...common,
  entryPoints: ['dist/cli/run-tests-script.js'],
  outfile: join(FOLDER, 'run-tests.script.js'),
  format: 'cjs',
  // Code from V8's cache cannot import().
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'scriptUrl' },
  banner: { js: '(function (require, module, scriptUrl) { "use strict";' },
  footer: { js: '})' },
});
for (const name of readdirSync(FOLDER)) if (name.endsWith('.map')) renameSync(join(FOLDER, name), join(MAPS, name));
for (const command of COMMANDS) chmodSync(join(FOLDER, basename(command)), 0o755);
