import { dirname } from 'node:path';
import { OutputMismatch } from '../baseline/compare.js';
import { TestError, TestFailure } from '../errors.js';
import { sessionsIn, UPDATE } from '../sessions/recorded.js';
import { fitProvers, gnatprove, proverName } from '../toolchain/gnatprove.js';
import { analyse, type Analysis, type AnalysisRequest } from './analyse.js';
import { rootProject } from './build-project.js';
import { chooseProvers } from './choose-provers.js';
import { doWithoutProvers, requireSessions, sessionsOfProject } from './sessions.js';
import type { TestRun } from './test-run.js';

export async function runReplay(run: TestRun, request: AnalysisRequest): Promise<Analysis> {
  const { facts } = await run.setting.tools.require(gnatprove);
  const leftOut: string[] = [];
  for (const switches of request.commands) leftOut.push(...(await chooseProvers(run, switches)).leftOut);
  const isAbsent = (name: string): boolean =>
    leftOut.includes(proverName(name)) || fitProvers([name], facts).leftOut.length > 0;
  const lacking = (await doWithoutProvers(sessionsOfProject(run), isAbsent)).map(proverName);
  if (lacking.length > 0) {
    throw new TestError(
      `The recorded sessions need ${lacking.join(', ')}, which this run does not have. Install it. Or: ${UPDATE}`,
    );
  }
  const analysis = await analyse(run, rootProject(run), request);
  const [, missing] = /could not replay goal due to missing prover (.*)/.exec(analysis.output) ?? [];
  if (missing !== undefined)
    throw new TestError(`The recorded sessions need a prover that gnatprove does not have: ${missing}. ${UPDATE}`);
  return analysis;
}

/** Replays the project's recorded sessions. A failure that a missing session can explain is an ERROR. */
export async function replay(
  run: TestRun,
  request: AnalysisRequest,
  judge: (analysis: Analysis) => Promise<void>,
): Promise<void> {
  const place = sessionsOfProject(run);
  const recorded = new Set(requireSessions(run, place));
  try {
    await judge(await runReplay(run, request));
  } catch (error) {
    const unrecorded = sessionsIn(place.staged).filter((path) => !recorded.has(path));
    // Under --checks-as-errors gnatprove fails by itself, before anything is compared.
    const isAboutChecks =
      error instanceof OutputMismatch || (error instanceof TestFailure && run.findings.counts.unproved);
    if (!isAboutChecks || unrecorded.length === 0) throw error;
    throw new TestError(`No session is recorded for ${unrecorded.map((path) => dirname(path)).join(', ')}. ${UPDATE}`);
  }
}
