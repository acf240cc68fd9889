import { join } from 'node:path';
import { logger, type Tree } from '@nx/devkit';
import { UsageError } from '../../../errors.js';
import { sparklibAt } from '../../../library/sparklib.js';
import type { Workspace } from '../../../suite/workspace.js';
import type { GeneratorModule } from '../generator-module.js';
import { registerPlugin } from '../init/nx-files.js';
import { readJson, setInJson } from '../json-file.js';

export const description =
  "Sets up a SPARKlib checkout: selects its own sources, and puts shims at upstream's entry points.";
export const properties: GeneratorModule['properties'] = {};

const MARK = 'Starts nx-ada';
const SHIMS = {
  // Upstream's results go under the current directory. A later -o wins.
  'run-tests': 'run-tests" -o out',
  'update-session-test': 'update-session-test"',
  'sparklib-coverage.py': 'nx" coverage-report',
};

/** CI scripts start these both directly and as `python NAME`, so each is valid shell and valid Python. */
function shim(name: string, command: string): string {
  return [
    '#!/bin/sh',
    `# ${MARK} in place of the e3-testsuite script of this name.`,
    "''':'",
    'NX_ADA_WORKSPACE=$(cd "$(dirname "$0")/.." && pwd)',
    'export NX_ADA_WORKSPACE',
    ...(name.endsWith('.py') ? ['cd "$NX_ADA_WORKSPACE" || exit 1'] : []),
    `exec "$NX_ADA_WORKSPACE/node_modules/.bin/${command} "$@"`,
    "'''",
    'import os, sys',
    'os.execv("/bin/sh", ["sh", *sys.argv])',
    '',
  ].join('\n');
}

export default function setUpSparklib(tree: Tree): void {
  if (sparklibAt(tree.root)?.projectFolder !== tree.root) {
    throw new UsageError(
      `${tree.root} is not a SPARKlib checkout: it has no sparklib_internal.gpr beside src/. Use nx-ada:init for other projects.`,
    );
  }
  const { libraries } = readJson(tree, 'workspace.json') as Partial<Workspace>;
  for (const [key, value] of [
    ['preset', 'sparklib'],
    ['source', '.'],
  ] as const) {
    if (libraries?.sparklib?.[key] !== value) setInJson(tree, 'workspace.json', ['libraries', 'sparklib', key], value);
  }
  registerPlugin(tree);
  for (const [name, command] of Object.entries(SHIMS)) {
    const path = join('testsuite', name);
    const before = tree.read(path, 'utf-8');
    if (before?.includes(MARK)) continue;
    if (before !== null) {
      if (tree.exists(`${path}.e3`))
        throw new UsageError(`${path} cannot be kept as ${path}.e3, which exists. Remove one of them.`);
      tree.write(`${path}.e3`, before, { mode: 0o755 });
      logger.info(`Kept upstream's ${path} as ${path}.e3.`);
    }
    tree.write(path, shim(name, command), { mode: 0o755 });
  }
}
