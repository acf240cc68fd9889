import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { proofFolder } from '../ada/project.js';
import { TestError } from '../errors.js';
import { filesUnder } from '../files/walk.js';
import { remove, writeFile } from '../files/write.js';
import { isSideFile, replaceSessions, SESSIONS_FOLDER, sessionsIn } from '../sessions/recorded.js';
import type { XmlElement } from '../sessions/session-xml.js';
import { rootProject } from './build-project.js';
import type { TestRun } from './test-run.js';

/** A folder of sessions. */
export interface SessionPlace {
  staged: string;
  /** The user's own. */
  recorded: string;
  /** Names it in a message. */
  label: string;
  /** It lies in the test's directory, so that no other proof keeps sessions in it. */
  isTestsOwn: boolean;
}

export const NO_PROOF_FOLDER =
  'The project has no folder for sessions. Add to it: package Prove is for Proof_Dir use "proof"; end Prove;';

export const noSessionsIn = (label: string): TestError =>
  new TestError(`The test replays sessions, but ${label} holds none. Make them with update-session-test.`);

export function sessionsOfTest({ workDir, setting }: TestRun, path = SESSIONS_FOLDER): SessionPlace {
  return { staged: join(workDir, path), recorded: join(setting.test.folder, path), label: path, isTestsOwn: true };
}

/** Without Proof_Dir gnatprove looks for sessions in its object folder, finds none, and fails every check. */
export function sessionsOfProject(run: TestRun): SessionPlace {
  const { client, stage, libraries } = run.setting;
  const proofs = proofFolder(rootProject(run));
  if (proofs === undefined) throw new TestError(NO_PROOF_FOLDER);
  const folder = join(proofs, 'sessions');
  if (client.holds(folder)) return sessionsOfTest(run, relative(client.home, folder));
  const recorded = libraries.view.realPath(folder);
  const label = relative(libraries.workspace.root, recorded);
  return { staged: stage.locate(folder), recorded, label, isTestsOwn: false };
}

/** The staged session files. A replay without any would report every check as unproved. */
export function requireSessions(run: TestRun, { staged, label } = sessionsOfTest(run)): string[] {
  const sessions = sessionsIn(staged);
  if (sessions.length === 0) throw noSessionsIn(label);
  return sessions;
}

// The XML libraries are loaded on demand: most runs read no session.
const loadRules = (): Promise<typeof import('../sessions/clean.js')> => import('../sessions/clean.js');

/** Gives each staged session to `visit`, with a way to write it back. */
async function eachSession(
  { staged }: SessionPlace,
  visit: (session: XmlElement, save: () => void) => void,
): Promise<void> {
  const { readSession, writeSession } = await import('../sessions/session-xml.js');
  for (const name of sessionsIn(staged)) {
    const path = join(staged, name);
    const xml = readFileSync(path, 'utf8');
    const session = readSession(xml, name);
    visit(session, () => writeFile(path, writeSession(session, xml)));
  }
}

/** Takes the proofs of absent provers out of the staged sessions. Returns those of them that some goal depends on. */
export async function doWithoutProvers(place: SessionPlace, isAbsent: (name: string) => boolean): Promise<string[]> {
  const { dropProvers } = await loadRules();
  const needed = new Set<string>();
  await eachSession(place, (session, save) => {
    const { dropped, stillNeeded } = dropProvers(session, isAbsent);
    for (const name of stillNeeded) needed.add(name);
    if (dropped) save();
  });
  return [...needed];
}

export function stagedSessions({ staged }: SessionPlace): Map<string, Buffer> {
  return new Map(sessionsIn(staged).map((path) => [path, readFileSync(join(staged, path))]));
}

/** Removes the staged sessions, but for those that lead to a proof script: no prover could make those again. */
export async function forgetSessions(place: SessionPlace): Promise<void> {
  const { hasScript } = await loadRules();
  for (const [path, bytes] of stagedSessions(place)) if (!hasScript(bytes.toString())) remove(join(place.staged, path));
  removeSideFiles(place.staged);
}

function removeSideFiles(folder: string): void {
  for (const path of filesUnder(folder).filter(isSideFile)) remove(join(folder, path));
}

/** Cleans the staged sessions, and removes shape files and backups. */
export async function cleanSessions(place: SessionPlace): Promise<void> {
  const { cleanSession } = await loadRules();
  if (sessionsIn(place.staged).length === 0)
    throw new TestError(`The proof wrote no session under ${place.label}, so there is none to record.`);
  await eachSession(place, (session, save) => {
    cleanSession(session);
    save();
  });
  removeSideFiles(place.staged);
}

/** Makes the staged sessions the recorded ones, but for the `spared`, once the run is known to be sound. */
export async function recordSessions(
  run: TestRun,
  place = sessionsOfTest(run),
  spared: readonly string[] = [],
): Promise<void> {
  await cleanSessions(place);
  const sessions = stagedSessions(place);
  for (const path of spared) sessions.delete(path);
  run.updates.push(() => replaceSessions(place.recorded, sessions, { dropOthers: place.isTestsOwn, spared }));
}
