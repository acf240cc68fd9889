import { TestError } from '../../errors.js';
import type { OwnUnit } from '../../projects/own-units.js';
import { analyse, type Analysis } from '../../steps/analyse.js';
import { rootProject } from '../../steps/build-project.js';
import { chooseProvers } from '../../steps/choose-provers.js';
import { runReplay } from '../../steps/replay.js';
import {
  cleanSessions,
  forgetSessions,
  recordSessions,
  sessionsOfProject,
  stagedSessions,
} from '../../steps/sessions.js';
import type { TestRun } from '../../steps/test-run.js';
import { requestFor, switchesOfProject } from './request.js';
import { generationSettings, type ProofSettings } from './settings.js';

/** Proves afresh with `session_opt`, and records the sessions once they have been replayed with the usual settings. */
export async function regenerate(run: TestRun, settings: ProofSettings, units: readonly OwnUnit[]): Promise<Analysis> {
  const { cores } = run.setting;
  const place = sessionsOfProject(run);
  if (switchesOfProject(settings, run.tree.projects).all.includes('--replay'))
    throw new TestError("Sessions cannot be made while the project's package Prove has --replay. Remove it there.");
  const generation = await requestFor(run, generationSettings(settings), units, cores);
  const replaying = await requestFor(run, settings, units, Math.min(settings.jobs || cores, cores));
  for (const switches of [...generation.commands, ...replaying.commands]) await chooseProvers(run, switches);
  if (run.unfitToRecord) throw new TestError(`Sessions are not updated: ${run.unfitToRecord}`);
  await forgetSessions(place);
  const scripted = stagedSessions(place);
  await analyse(run, rootProject(run), generation);
  // What gnatprove did not touch is another proof's, and cleaning would cut its ties to unfinished scripts.
  const untouched = [...stagedSessions(place)].flatMap(([path, bytes]) =>
    scripted.get(path)?.equals(bytes) ? path : [],
  );
  await cleanSessions(place);
  const analysis = await runReplay(run, replaying);
  await recordSessions(run, place, untouched);
  return analysis;
}
