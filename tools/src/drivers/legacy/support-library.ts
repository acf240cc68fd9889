import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { TestError } from '../../errors.js';
import { runProcess, succeeded, type Environment } from '../../process/run-process.js';
import { simpleTool } from '../../toolchain/probing.js';
import type { Toolbox } from '../../toolchain/toolbox.js';

const IMPORT_SECONDS = 60;

export const python = simpleTool('python3', 'run "apt-get install python3"');

/** Upstream's three places: the variable, beside a nightly installation's testsuite, and an enclosing spark2014. */
export function findSupportLibrary(root: string, env: Environment): string {
  const named = env.SPARK2014_TESTSUITE_LIB;
  const enclosing = ['.', '..', '../..'].map((up) => join(root, up, 'testsuite/gnatprove/lib/python'));
  const places = named ? [resolve(root, named)] : [join(root, 'lib/python'), join(root, '../lib/python'), ...enclosing];
  const found = places.find((folder) => existsSync(join(folder, 'test_support.py')));
  if (found) return found;
  throw new TestError(
    `This legacy test needs spark2014's Python support library, which is not in ${named ?? 'the usual places'}. ` +
      'Set SPARK2014_TESTSUITE_LIB to its testsuite/gnatprove/lib/python, or try "nx g nx-ada:migrate-legacy".',
  );
}

export const pythonEnvironment = (support: string, env: Environment): Environment => ({
  PYTHONPATH: [support, env.PYTHONPATH ?? []].flat().join(delimiter),
  PYTHONDONTWRITEBYTECODE: '1',
  PYTHONUTF8: '1',
});

export const misfit = (support: string, problem: string): TestError =>
  new TestError(
    `The support library in ${support} does not fit this machine: ${problem}. It needs the gnatprove of its own branch, and the Python packages that it imports, such as e3-testsuite.`,
  );

/** Throws unless this machine's Python can load the library. */
export async function requireLoadable(support: string, tools: Toolbox): Promise<void> {
  const ending = await runProcess({
    program: (await tools.require(python)).path,
    // The library asks for the file of the main script as it loads.
    args: ['-c', '__file__ = "./test.py"; import test_support'],
    cwd: support,
    env: { ...tools.env, ...pythonEnvironment(support, tools.env) },
    timeoutSeconds: IMPORT_SECONDS,
  });
  if (!succeeded(ending)) throw misfit(support, ending.output.toString().trim().split('\n').at(-1) ?? '');
}
