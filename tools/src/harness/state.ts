import { basename } from 'node:path';
import { filesBuilt, rootProject } from '../steps/build-project.js';
import type { TestRun } from '../steps/test-run.js';
import type { Harness } from './harness.js';
import type { HarnessSettings } from './needs.js';
import { stagedSources } from './sources.js';
import { symbolsOf, type LinkSymbol } from './symbols.js';

const OURS = /^(b__|nx_|arbitrary[-.]|gnatcov_rts|gcvrt)/;

/** The compiler's own: the elaboration flag, the unwinder's routine and the counters of coverage. */
const NO_VARIABLE = /_E$|^(DW\.ref\.|__gcov)/;
/** An exception is writable data too. */
const EXCEPTION_BYTES = 40;

/** Whether a call may depend on earlier ones. A wrong yes costs only time. */
export async function mayKeepState(run: TestRun, settings: HarnessSettings, { isolation }: Harness): Promise<boolean> {
  // The variables of a package in `declare` are on the stack.
  if ('reason' in isolation || /\bpackage\b/i.test(settings.declare)) return true;
  const exceptions = new Set(
    stagedSources(run).flatMap(({ tokens }) =>
      tokens.flatMap(({ value }, at) =>
        tokens[at + 1]?.value === ':' && tokens[at + 2]?.value === 'exception' ? value : [],
      ),
    ),
  );
  const isVariable = ({ name, size, isWritable }: LinkSymbol): boolean =>
    isWritable && !NO_VARIABLE.test(name) && !(size === EXCEPTION_BYTES && exceptions.has(name.replace(/^.*__/, '')));
  const objects = filesBuilt(run, rootProject(run), '.o').filter((path) => !OURS.test(basename(path)));
  return objects.length > 0 && (await symbolsOf(run, objects)).some(isVariable);
}
