import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UsageError } from '../../../errors.js';
import { packageRoot } from '../../../files/paths.js';
import { jsonText } from '../../../files/write.js';
import type { Draft } from '../draft.js';
import { readJson, setInJson } from '../json-file.js';
import { NX_SETTINGS, NX_VARIABLES } from '../nx-settings.js';

const PLUGIN = 'nx-ada';
const IGNORED = ['node_modules', '.nx', 'out', 'sparklib-report'];

interface Manifest {
  version: string;
  dependencies?: Record<string, string | undefined>;
  devDependencies?: Record<string, string | undefined>;
}

interface NxJson {
  plugins?: (string | { plugin: string })[];
  installation?: unknown;
}

export function registerPlugin(draft: Draft): void {
  if (!draft.exists('nx.json')) {
    draft.write('nx.json', jsonText({ plugins: [PLUGIN], ...NX_SETTINGS }));
    if (!draft.exists('.env')) draft.write('.env', NX_VARIABLES);
    return;
  }
  const { plugins = [] } = readJson(draft, 'nx.json') as NxJson;
  if (!Array.isArray(plugins)) throw new UsageError('nx.json: plugins: expected a list. Mend it first.');
  if (!plugins.some((entry) => (typeof entry === 'string' ? entry : entry.plugin) === PLUGIN))
    setInJson(draft, 'nx.json', ['plugins', -1], PLUGIN);
}

/** Returns whether packages must now be installed. */
function declarePackages(draft: Draft): boolean {
  if ((readJson(draft, 'nx.json') as NxJson).installation !== undefined) return false;
  if (!draft.exists('package.json')) {
    const name = basename(draft.root)
      .toLowerCase()
      .replaceAll(/[^a-z\d]+/g, '-');
    draft.write('package.json', jsonText({ name: `${name}-workspace`, private: true }));
  }
  const theirs = readJson(draft, 'package.json') as Manifest;
  const declared = { ...theirs.dependencies, ...theirs.devDependencies };
  if (declared[PLUGIN] !== undefined || draft.exists(`node_modules/${PLUGIN}/package.json`)) return false;
  const ours = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')) as Manifest;
  if (declared.nx === undefined)
    setInJson(draft, 'package.json', ['devDependencies', 'nx'], ours.dependencies?.['@nx/devkit']);
  setInJson(draft, 'package.json', ['devDependencies', PLUGIN], `^${ours.version}`);
  return true;
}

function ignoreOutputs(draft: Draft): void {
  const old = draft.read('.gitignore') ?? Buffer.alloc(0);
  const text = old.toString();
  const present = text.split('\n').map((line) => line.trim().replaceAll(/^\/|\/$/g, ''));
  // Nx's own set-up ignores parts of .nx, and keeps its launcher there. Our state in it ignores itself.
  const missing = IGNORED.filter((name) => !present.some((line) => line === name || line.startsWith(`${name}/`)));
  if (missing.length === 0) return;
  const lines = [...(text === '' || text.endsWith('\n') ? [] : ['']), ...missing.map((name) => `/${name}`), ''];
  draft.write('.gitignore', Buffer.concat([old, Buffer.from(lines.join(text.includes('\r\n') ? '\r\n' : '\n'))]));
}

/** Makes the repository an Nx workspace that has the plugin. Returns whether packages must now be installed. */
export function setUpNx(draft: Draft): boolean {
  registerPlugin(draft);
  const mustInstall = declarePackages(draft);
  ignoreOutputs(draft);
  return mustInstall;
}
