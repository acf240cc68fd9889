// Part of the build. Each run loads the plugin in up to three processes, and a bundle loads in a third of the time.
// With --thin the bundle only points at the compiled modules, so that c8 can measure them one by one.
import { randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

const FOLDER = 'dist/bundle';
const COMMANDS = ['nx-ada', 'run-tests', 'update-session-test'].map((name) => `cli/bin/${name}.js`);
const EXECUTORS = ['nx/executors/executor.js', 'nx/executors/coverage-executor.js'];
const ENTRIES = ['nx/plugin.js', ...EXECUTORS, ...COMMANDS];
/** The libraries that every run loads. The others load on demand, from node_modules. */
const INLINED = ['commander', 'fastest-levenshtein', 'jsonc-parser', 'yaml', 'zod'];

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER);
if (process.argv.includes('--thin')) {
  for (const entry of ENTRIES) {
    const main = EXECUTORS.includes(entry) ? `export { default } from '../${entry}';\n` : '';
    writeFileSync(join(FOLDER, basename(entry)), `#!/usr/bin/env node\nexport * from '../${entry}';\n${main}`);
  }
  // Keys cover this folder, which must then differ from build to build.
  writeFileSync(join(FOLDER, 'build-id'), randomUUID());
} else {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  await build({
    entryPoints: ENTRIES.map((entry) => join('dist', entry)),
    entryNames: '[name]',
    outdir: FOLDER,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
    // CommonJS libraries require Node's own modules.
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
    logLevel: 'warning',
  });
}
for (const command of COMMANDS) chmodSync(join(FOLDER, basename(command)), 0o755);
