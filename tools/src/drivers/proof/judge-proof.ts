import { checkMessagesIn } from '../../baseline/check-messages.js';
import { TestError, TestSkip } from '../../errors.js';
import { fewOf } from '../../report/console.js';
import { checkAnalysis, requireAnalysed, type Analysis } from '../../steps/analyse.js';
import type { TestRun } from '../../steps/test-run.js';
import { checkLedger } from './check-ledger.js';
import type { ProofSettings } from './settings.js';
import { refuseUnanalysedUnit } from './split.js';

function refuseNoCheck(run: TestRun): void {
  if (run.findings.counts.checks !== 0) return;
  const leftOut = (run.findings.proof?.gaps ?? []).filter(({ standing }) => standing === 'not_analysed');
  const names = fewOf(leftOut.map(({ subprogram, kind }) => `${subprogram} (${kind})`));
  throw new TestError(
    `gnatprove made no check, so nothing is proved. ${leftOut.length > 0 ? `Not analysed: ${names}. ` : ''}` +
      'Turn SPARK_Mode on for the bodies, and give each generic an instance.',
  );
}

/** Holds a library to its ledger, and a client to gnatprove's own messages. */
export async function judgeProof(run: TestRun, { library }: ProofSettings, analysis: Analysis): Promise<void> {
  // Whether the library of a single unit has any check is for the end of the run to say.
  if (run.setting.test.variant?.files) {
    if (!analysis.analysed) refuseUnanalysedUnit(run);
    checkLedger(run, analysis);
    if (run.findings.counts.checks === 0) throw new TestSkip('nothing to prove: gnatprove makes no check in the unit');
    return;
  }
  requireAnalysed(analysis);
  if (checkMessagesIn(analysis.output).length === 0) refuseNoCheck(run);
  if (library === undefined) await checkAnalysis(run, analysis, analysis.output, { style: 'proof' });
  else checkLedger(run, analysis);
}
