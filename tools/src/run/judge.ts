import { OutputMismatch, writeBaseline, type ProposedBaseline } from '../baseline/compare.js';
import { messageOf, TestError, TestFailure, TestSkip } from '../errors.js';
import { hasChanged } from '../files/input-file.js';
import { allFiles } from '../plan/inputs.js';
import type { RunnablePlan } from '../plan/planner.js';
import type { Status } from '../report/result.js';
import type { TestRun } from '../steps/test-run.js';
import { changedFileOf } from '../toolchain/toolbox.js';

export interface Verdict {
  status: Status;
  message: string;
  diff?: string;
}

/** The attachment that holds the baseline which a run's output would make. */
export const PROPOSED_BASELINE = 'baseline';

export function changedInputMessage(what: string): string {
  return `${what} changed during the run, so the test was not judged. Run it again.`;
}

function refuseChangedInputs(plan: RunnablePlan): void {
  const changed = allFiles(plan).find(hasChanged)?.origin?.path ?? plan.tools.map(changedFileOf).find(Boolean);
  if (changed) throw new TestError(changedInputMessage(changed));
}

function offerBaseline({ entry, control }: RunnablePlan, run: TestRun, proposed: ProposedBaseline | undefined): string {
  const { rewrite, updateSessions, discriminants, sparklibSource, provers, flags } = run.setting.options;
  if (!proposed || control.xfail || updateSessions) return '';
  if (!rewrite)
    run.attachments[PROPOSED_BASELINE] = {
      ...proposed,
      unfit: run.unfitToRecord,
      conditions: { discriminants, sparklibSource, provers, flags },
    };
  if (!rewrite) return '';
  if (run.unfitToRecord)
    throw new TestError(`The output differs, but the baseline is not rewritten: ${run.unfitToRecord}`);
  const elsewhere = writeBaseline(run.setting.libraries.workspace.root, entry.test.folder, proposed);
  return ` (baseline updated${elsewhere})`;
}

/** Runs a staged test's driver, and turns how it ended into a status. */
export async function runAndJudge(plan: RunnablePlan, run: TestRun): Promise<Verdict> {
  const { driver, settings, control } = plan;
  let ending: unknown;
  try {
    await driver.run(settings, run);
  } catch (error) {
    ending = error;
  }
  const diff = ending instanceof OutputMismatch ? ending.diff : undefined;
  try {
    refuseChangedInputs(plan);
    if (ending !== undefined && !(ending instanceof TestFailure || ending instanceof TestSkip)) throw ending as Error;
    const stricter = run.unfitToRecord === undefined ? offerBaseline(plan, run, run.stricterBaseline) : '';
    if (ending instanceof TestSkip) return { status: 'SKIP', message: ending.message + stricter };
    for (const update of run.updates) await update();
    if (!ending)
      return control.xfail || driver.mustFail
        ? { status: 'XPASS', message: control.message }
        : { status: 'PASS', message: stricter.trim() };
    const message =
      ending.message + (ending instanceof OutputMismatch ? offerBaseline(plan, run, ending.proposed) : '');
    if (!control.xfail) return { status: 'FAIL', message, diff };
    return { status: 'XFAIL', message: control.message ? `${message} (${control.message})` : message, diff };
  } catch (error) {
    if (!(error instanceof TestError) && error instanceof Error) run.addToLog(error.stack ?? '');
    return { status: 'ERROR', message: run.mask(messageOf(error)), diff };
  }
}
