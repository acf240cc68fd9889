import { TestError } from '../errors.js';
import { fitProvers, gnatprove, proverName, proversIn, type FittedProvers } from '../toolchain/gnatprove.js';
import type { TestRun } from './test-run.js';

/** Fits the `--prover` list that is in force to the run's choice and to what is installed. */
export async function chooseProvers(run: TestRun, switches: readonly string[]): Promise<FittedProvers> {
  const { tools, options, libraries } = run.setting;
  const { facts } = await tools.require(gnatprove);
  const listed = proversIn(switches);
  if (!listed) return { used: [], leftOut: [] };
  const chosen = (options.provers ?? libraries.workspace.provers)?.map(proverName);
  const absent = chosen ? fitProvers(chosen, facts).leftOut : [];
  if (absent.length > 0)
    throw new TestError(
      `The chosen prover ${absent.join(', ')} is not installed. gnatprove has: ${facts.provers.join(', ')}.`,
    );
  const fitted = fitProvers(listed, facts);
  const used = chosen ? fitted.used.filter((name) => chosen.includes(proverName(name))) : fitted.used;
  if (used.length === 0) {
    throw new TestError(
      `The test needs one of the provers ${listed.join(', ')}, but gnatprove may use only: ${(chosen ?? facts.provers).join(', ') || 'none'}.`,
    );
  }
  if (!chosen && fitted.leftOut.length > 0) {
    run.note(`provers left out, as they are not installed: ${fitted.leftOut.join(', ')}`);
    run.unfitToRecord =
      `${fitted.leftOut.join(', ')} had to be left out, so other machines would get another result. ` +
      `To record it all the same, choose the provers: --provers=${used.join(',')}`;
  }
  return { used, leftOut: listed.filter((name) => !used.includes(name)).map(proverName) };
}
