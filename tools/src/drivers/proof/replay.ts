import { dirname, join } from 'node:path';
import { attribute } from '../../ada/project.js';
import { OutputMismatch } from '../../baseline/compare.js';
import { TestError } from '../../errors.js';
import { remove } from '../../files/write.js';
import { SESSIONS_FOLDER, sessionsIn } from '../../sessions/recorded.js';
import { analyse, checkAnalysis, chooseProvers, type Analysis } from '../../steps/analyse.js';
import { rootProject } from '../../steps/build-project.js';
import { cleanSessions, proversOfSessions, recordSessions, requireSessions } from '../../steps/sessions.js';
import type { TestRun } from '../../steps/test-run.js';
import { proverName } from '../../toolchain/gnatprove.js';
import { generationSettings, type ProofSettings } from './settings.js';

const UPDATE = 'Make the sessions again with update-session-test.';

/** Without Proof_Dir gnatprove looks for sessions in its object folder, finds none, and fails every check. */
function requireProofFolder(run: TestRun): void {
  if (attribute(rootProject(run), 'prove.proof_dir').length === 0) {
    throw new TestError(
      'The project has no folder for sessions. Add to it: package Prove is for Proof_Dir use "proof"; end Prove;',
    );
  }
}

async function runReplay(run: TestRun, switches: string[]): Promise<Analysis> {
  const { leftOut } = await chooseProvers(run, switches);
  const lacking = (await proversOfSessions(run)).map(proverName).filter((name) => leftOut.includes(name));
  if (lacking.length > 0) {
    throw new TestError(
      `The recorded sessions need ${lacking.join(', ')}, which this run does not have. Install it. Or: ${UPDATE}`,
    );
  }
  const analysis = await analyse(run, rootProject(run), switches);
  const [, missing] = /could not replay goal due to missing prover (.*)/.exec(analysis.output) ?? [];
  if (missing !== undefined)
    throw new TestError(`The recorded sessions need a prover that gnatprove does not have: ${missing}. ${UPDATE}`);
  return analysis;
}

export async function replay(run: TestRun, switches: string[]): Promise<void> {
  requireProofFolder(run);
  const recorded = requireSessions(run);
  const analysis = await runReplay(run, switches);
  try {
    await checkAnalysis(run, analysis, analysis.output, { style: 'proof' });
  } catch (error) {
    const unrecorded = sessionsIn(run.workDir).filter((path) => !recorded.includes(path));
    if (!(error instanceof OutputMismatch) || unrecorded.length === 0) throw error;
    throw new TestError(`No session is recorded for ${unrecorded.map((path) => dirname(path)).join(', ')}. ${UPDATE}`);
  }
}

/** Proves afresh with `session_opt`, and records the sessions once they have been replayed with the usual settings. */
export async function regenerate(
  run: TestRun,
  settings: ProofSettings,
  switchesFor: (settings: ProofSettings, cores: number) => string[],
): Promise<void> {
  const { cores } = run.setting;
  const generation = switchesFor(generationSettings(settings), cores);
  const replaying = switchesFor(settings, Math.min(settings.jobs || cores, cores));
  requireProofFolder(run);
  for (const switches of [generation, replaying]) await chooseProvers(run, switches);
  if (run.unfitToRecord) throw new TestError(`Sessions are not updated: ${run.unfitToRecord}`);
  remove(join(run.workDir, SESSIONS_FOLDER));
  await analyse(run, rootProject(run), generation);
  await cleanSessions(run);
  const analysis = await runReplay(run, replaying);
  await recordSessions(run);
  await checkAnalysis(run, analysis, analysis.output, { style: 'proof' });
}
