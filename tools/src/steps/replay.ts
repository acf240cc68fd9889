import { dirname } from 'node:path';
import { attribute } from '../ada/project.js';
import { OutputMismatch } from '../baseline/compare.js';
import { TestError } from '../errors.js';
import { sessionsIn, UPDATE } from '../sessions/recorded.js';
import { proverName } from '../toolchain/gnatprove.js';
import { analyse, checkAnalysis, chooseProvers, type Analysis } from './analyse.js';
import { rootProject } from './build-project.js';
import { proversOfSessions, requireSessions } from './sessions.js';
import type { TestRun } from './test-run.js';

/** Without Proof_Dir gnatprove looks for sessions in its object folder, finds none, and fails every check. */
export function requireProofFolder(run: TestRun): void {
  if (attribute(rootProject(run), 'prove.proof_dir').length === 0) {
    throw new TestError(
      'The project has no folder for sessions. Add to it: package Prove is for Proof_Dir use "proof"; end Prove;',
    );
  }
}

export async function runReplay(run: TestRun, switches: string[]): Promise<Analysis> {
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

/** Replays the test's recorded sessions. `noise` matches lines of the output that do not count. */
export async function replay(run: TestRun, switches: string[], noise?: RegExp): Promise<void> {
  requireProofFolder(run);
  const recorded = requireSessions(run);
  const analysis = await runReplay(run, switches);
  try {
    await checkAnalysis(run, analysis, noise ? analysis.output.replace(noise, '') : analysis.output, {
      style: 'proof',
    });
  } catch (error) {
    const unrecorded = sessionsIn(run.workDir).filter((path) => !recorded.includes(path));
    if (!(error instanceof OutputMismatch) || unrecorded.length === 0) throw error;
    throw new TestError(`No session is recorded for ${unrecorded.map((path) => dirname(path)).join(', ')}. ${UPDATE}`);
  }
}
