import { UsageError } from '../errors.js';
import type { CoverageOptions } from '../suite/run-options.js';
import { gnatcov } from '../toolchain/gnatcov.js';
import { simpleTool } from '../toolchain/probing.js';
import type { Toolbox } from '../toolchain/toolbox.js';
import type { Method } from './model.js';

export const BACK_END_TOOLS = {
  gnatcov,
  gcov: simpleTool('gcov', 'run "apt-get install gcc"'),
};

/** gnatcov is preferred, since it knows statements and gcov only lines. */
export function chooseMethod({ level, backEnd }: CoverageOptions, tools: Pick<Toolbox, 'which'>): Method {
  const chosen = backEnd ?? (tools.which('gnatcov') ? 'gnatcov' : 'gcov');
  if (chosen === 'gcov' && level !== 'stmt') {
    throw new UsageError(
      `The coverage level ${level} needs gnatcov, ${backEnd ? 'but gcov was chosen' : 'which is not on PATH'}. ` +
        'gcov measures only lines: use gnatcov, or leave the level out.',
    );
  }
  return { level, backEnd: chosen };
}
