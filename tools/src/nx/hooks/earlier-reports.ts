import { join } from 'node:path';
import { clearCoverageReport } from '../../coverage/report/report-folder.js';
import { reportsFolderOf } from '../../options/read.js';
import { clearReports, restoreReports } from '../../report/write-reports.js';
import { handedOverIn, namesTarget, sourcesUnderNx } from '../command-line.js';
import { COVERAGE_REPORT } from '../graph/projects.js';
import { ownCommand } from '../private/processes.js';
import { RunFolder } from './run-folder.js';

const asideFor = (root: string, nxPid: number): RunFolder => new RunFolder(root, `reports-${nxPid}`);

/**
 * Takes away the reports that an `nx` command might replace, so that none outlives one that stops early. They are kept
 * aside, as the tasks may all turn out to be another plugin's.
 */
export function clearEarlierReports(argv: readonly string[], root: string, nxPid: number): void {
  if (handedOverIn(process.env) || !namesTarget(argv)) return;
  const aside = asideFor(root, nxPid);
  aside.claim(nxPid);
  clearReports(reportsFolderOf(sourcesUnderNx(argv, root, process.env)), join(aside.path, 'earlier'));
  if (namesTarget(argv, [COVERAGE_REPORT])) clearCoverageReport(root);
}

/** Drops the reports that were kept aside, after putting them back in `folder` if there is one. */
export function settleEarlierReports(root: string, nxPid: number, folder: string | undefined): void {
  const aside = asideFor(root, nxPid);
  if (folder !== undefined) restoreReports(folder, join(aside.path, 'earlier'));
  aside.remove();
}

/** Nx calls no hook for a run that stops before its tasks are chosen, so the reports go when its graph is begun. */
export async function clearingReports<T>(root: string, buildGraph: () => T | Promise<T>): Promise<T> {
  const command = ownCommand();
  if (command) {
    const { argv, pid } = command;
    const onlyShows =
      /^(show|graph|g|generate|watch)$/.test(argv[2] ?? '') || argv.some((word) => /^--graph\b/.test(word));
    if (!onlyShows) clearEarlierReports(argv, root, pid);
    return buildGraph();
  }
  try {
    return await buildGraph();
  } catch (error) {
    // The daemon does not say which command it serves, and none can run until the graph is mended.
    clearReports(reportsFolderOf(sourcesUnderNx([], root, process.env)));
    clearCoverageReport(root);
    throw error;
  }
}
