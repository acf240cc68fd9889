import { join } from 'node:path';
import { TestError } from '../../errors.js';
import { remove } from '../../files/write.js';
import { SESSIONS_FOLDER } from '../../sessions/recorded.js';
import { analyse, checkAnalysis, chooseProvers } from '../../steps/analyse.js';
import { rootProject } from '../../steps/build-project.js';
import { requireProofFolder, runReplay } from '../../steps/replay.js';
import { cleanSessions, recordSessions } from '../../steps/sessions.js';
import type { TestRun } from '../../steps/test-run.js';
import { generationSettings, type ProofSettings } from './settings.js';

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
