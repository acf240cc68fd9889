import { join } from 'node:path';
import { readJsonIfSound } from '../files/read.js';
import { writeAtomically } from '../files/write.js';
import type { TestResult } from '../report/result.js';
import type { Workspace } from '../suite/workspace.js';

/** The seconds that each test last took, by its name. */
type History = Record<string, number | undefined>;

const historyFile = ({ stateFolder }: Workspace): string => join(stateFolder, 'durations.json');

export const readDurationHistory = (workspace: Workspace): History =>
  (readJsonIfSound(historyFile(workspace)) as History | undefined) ?? {};

export function rememberDurations(workspace: Workspace, results: readonly TestResult[]): void {
  const history = readDurationHistory(workspace);
  const news = results.filter(
    ({ name, seconds, status }) => seconds > 0 && status !== 'ERROR' && history[name] !== seconds,
  );
  if (news.length === 0) return;
  for (const { name, seconds } of news) history[name] = seconds;
  writeAtomically(historyFile(workspace), JSON.stringify(history));
}
