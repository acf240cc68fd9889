import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Harness } from '../../../harness/harness.js';
import { stagedSources } from '../../../harness/sources.js';
import { filesBuilt, rootProject } from '../../../steps/build-project.js';
import type { TestRun } from '../../../steps/test-run.js';
import { readVariables } from '../gimple/object-file.js';

const OURS = /^(b__|nx_|arbitrary[-.]|gnatcov_rts|gcvrt)/;

/** The compiler's own: the elaboration flag, the unwinder's routine and the counters of coverage. */
const NO_VARIABLE = /_E$|^(DW\.ref\.|__gcov)/;
/** An exception is writable data too. */
const EXCEPTION_BYTES = 40;

/** Whether a call may depend on earlier ones. A wrong yes costs only time. */
export function mayKeepState(run: TestRun, { isolation }: Harness): boolean {
  if ('reason' in isolation) return true;
  const exceptions = new Set(
    stagedSources(run).flatMap(({ tokens }) =>
      tokens.flatMap(({ value }, at) =>
        tokens[at + 1]?.value === ':' && tokens[at + 2]?.value === 'exception' ? value : [],
      ),
    ),
  );
  const isVariable = ({ symbol, size }: { symbol: string; size: number }): boolean =>
    !NO_VARIABLE.test(symbol) && !(size === EXCEPTION_BYTES && exceptions.has(symbol.replace(/^.*__/, '')));
  return filesBuilt(run, rootProject(run), '.o')
    .filter((path) => !OURS.test(basename(path)))
    .some((path) => readVariables(readFileSync(path))?.some(isVariable) ?? true);
}
