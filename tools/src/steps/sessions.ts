import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TestError } from '../errors.js';
import { filesUnder } from '../files/walk.js';
import { remove, writeFile } from '../files/write.js';
import { isWorthRecording, replaceSessions, SESSIONS_FOLDER, sessionsIn } from '../sessions/recorded.js';
import type { TestRun } from './test-run.js';

// Loaded on demand: most runs read no XML.
const loadXml = async (): Promise<
  typeof import('../sessions/session-xml.js') & typeof import('../sessions/clean.js')
> => ({
  ...(await import('../sessions/session-xml.js')),
  ...(await import('../sessions/clean.js')),
});

/** The staged session files. A replay without any would report every check as unproved. */
export function requireSessions(run: TestRun): string[] {
  const sessions = sessionsIn(run.workDir);
  if (sessions.length > 0) return sessions;
  throw new TestError(
    `The test replays sessions, but ${SESSIONS_FOLDER} holds none. Make them with update-session-test.`,
  );
}

export async function proversOfSessions(run: TestRun): Promise<string[]> {
  const { readSession, proversUsed } = await loadXml();
  const read = (path: string): string => readFileSync(join(run.workDir, SESSIONS_FOLDER, path), 'utf8');
  return [...new Set(sessionsIn(run.workDir).flatMap((path) => proversUsed(readSession(read(path), path))))];
}

/** Cleans the sessions in the working directory, and removes shape files and backups. */
export async function cleanSessions(run: TestRun): Promise<void> {
  const { readSession, cleanSession, writeSession } = await loadXml();
  const folder = join(run.workDir, SESSIONS_FOLDER);
  const sessions = sessionsIn(run.workDir);
  if (sessions.length === 0)
    throw new TestError(`The proof wrote no session under ${SESSIONS_FOLDER}, so there is none to record.`);
  for (const path of sessions) {
    const xml = readFileSync(join(folder, path), 'utf8');
    const session = readSession(xml, path);
    cleanSession(session);
    writeFile(join(folder, path), writeSession(session, xml));
  }
  for (const path of filesUnder(folder)) if (!isWorthRecording(path)) remove(join(folder, path));
}

/** Makes the working directory's sessions the test's recorded ones, once the run is known to be sound. */
export async function recordSessions(run: TestRun): Promise<void> {
  await cleanSessions(run);
  const folder = join(run.workDir, SESSIONS_FOLDER);
  const files = new Map(filesUnder(folder).map((path) => [path, readFileSync(join(folder, path))]));
  run.updates.push(() => replaceSessions(run.setting.test.folder, files));
}
