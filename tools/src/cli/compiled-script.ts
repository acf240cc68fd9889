// To load the modules of a run took longer than to build and run a test. So `run-tests` is one script, and V8's
// compiled form of it is kept. This file imports nothing of ours, as each module would be one more to load.
import { createRequire } from 'node:module';

// An import of these would load all that they can lazily give.
const require = createRequire(import.meta.url);
const fs = require('node:fs') as typeof import('node:fs');
const { createHash } = require('node:crypto') as typeof import('node:crypto');
const { setFlagsFromString } = require('node:v8') as typeof import('node:v8');
const { Script } = require('node:vm') as typeof import('node:vm');

interface ScriptModule {
  exports?: { runScript: () => Promise<void> };
}
type ScriptFunction = (load: NodeJS.Require, module: ScriptModule, url: string) => void;

const CACHE_FOLDER = new URL('../code-cache/', import.meta.url);

function keep(script: InstanceType<typeof Script>, file: URL): void {
  const draft = new URL(`draft-${process.pid}`, CACHE_FOLDER);
  try {
    fs.mkdirSync(CACHE_FOLDER, { recursive: true });
    // V8 takes code only under the flags that it was kept with, and a run changes this one from its default.
    setFlagsFromString('--semi-space-growth-factor=2');
    fs.writeFileSync(draft, script.createCachedData(), { flush: true });
    fs.renameSync(draft, file);
  } catch {
    // A read-only installation costs only the shortcut.
  }
}

/** Runs `dist/bundle/<name>.script.js`. */
export async function runCompiled(name: string): Promise<void> {
  const url = new URL(`../bundle/${name}.script.js`, import.meta.url);
  const source = fs.readFileSync(url);
  // Of the source, V8 itself checks only the length.
  const digest = createHash('sha256').update(source).digest('hex').slice(0, 16);
  const file = new URL(`${name}-${digest}-${process.version}-${process.arch}`, CACHE_FOLDER);
  // Kept code has no counters for coverage.
  const mayKeep = !process.env.NODE_V8_COVERAGE;
  const cachedData = mayKeep && fs.existsSync(file) ? fs.readFileSync(file) : undefined;
  const script = new Script(source.toString(), { filename: url.href, cachedData });
  const module: ScriptModule = {};
  (script.runInThisContext() as ScriptFunction)(require, module, url.href);
  if (!module.exports) throw new Error(`${url.href} is damaged. Install nx-ada again.`);
  await module.exports.runScript();
  // By now it holds the functions that a run needs.
  if (mayKeep && (!cachedData || script.cachedDataRejected)) keep(script, file);
}
