import { join } from 'node:path';
import { proofFolder } from '../../ada/project.js';
import { TestError } from '../../errors.js';
import { isWithin } from '../../files/paths.js';
import { SESSION_FILE } from '../../sessions/recorded.js';
import { refusalOf } from '../../steps/run-gnatprove.js';
import { NO_PROOF_FOLDER, noSessionsIn } from '../../steps/sessions.js';
import { fitSwitch, gnatprove, refusedAmong } from '../../toolchain/gnatprove.js';
import type { Foresight } from '../driver.js';
import { replays } from './request.js';
import type { ProofSettings } from './settings.js';
import { projectSwitches } from './switches.js';

/** Finds a replay with no session, and a switch that this gnatprove refuses. */
export async function foresee(settings: ProofSettings, { tree, tools }: Foresight): Promise<void> {
  if (!tree) return;
  const { projects, files } = tree;
  const { client, roots } = projects;
  if (replays(settings, projects)) {
    const [folder] = roots.flatMap((root) => proofFolder(root) ?? []);
    if (folder === undefined) throw new TestError(NO_PROOF_FOLDER);
    const paths = [...files.keys(), ...[...client.files.keys()].map((path) => join(client.home, path))];
    if (!paths.some((path) => isWithin(folder, path) && path.endsWith(SESSION_FILE)))
      throw noSessionsIn("the project's Proof_Dir");
  }
  const tool = await tools.require(gnatprove);
  const switches = [...projectSwitches(roots).all, ...(settings.switches ?? [])];
  const refused = await refusedAmong(
    switches.flatMap((each) => fitSwitch(each, tool.facts)),
    tool,
    tools.env,
  );
  if (refused !== undefined) throw refusalOf(refused);
}
