import { join, relative } from 'node:path';
import { Command } from 'commander';
import type { CoverageOutcome } from '../../coverage/report/report-coverage.js';
import { messageOf } from '../../errors.js';
import { printable, remarkLines, resultLine, statusLines } from '../../report/console.js';
import { mergeShards } from '../../report/shards/merge.js';
import { coverageFolderOf, readShards, type ShardRecord } from '../../report/shards/shard-file.js';
import { PAGE_FILE, writeReports } from '../../report/write-reports.js';
import { byName, reasonsToFail } from '../../run/conclude.js';
import { findWorkspaceRoot } from '../../suite/workspace.js';
import { EXIT } from '../main.js';
import { reportsFolder } from '../run-folders.js';

interface Given {
  outputDir?: string;
  threshold?: string;
}

/** A report of only some shards would pass for the whole, so none is made unless `isWhole`. */
async function mergeCoverage(
  shards: ReadonlyMap<string, ShardRecord>,
  isWhole: boolean,
  root: string,
  { threshold }: Given,
): Promise<CoverageOutcome> {
  const without = [...shards].flatMap(([file, { hasCoverage }]) => (hasCoverage ? [] : [file]));
  if (without.length === shards.size && threshold === undefined) return { lines: [], problems: [] };
  if (!isWhole) return { lines: ['No coverage report was made.'], problems: [] };
  if (without.length > 0)
    return { lines: [], problems: [`${without.join(', ')}: no coverage. Run every shard with --coverage.`] };
  const { reportCoverage } = await import('../../coverage/report/report-coverage.js');
  return reportCoverage([...shards.keys()].map(coverageFolderOf), root, { threshold }).catch((error: unknown) => ({
    lines: [],
    problems: [messageOf(error)],
  }));
}

async function merge(paths: string[], given: Given): Promise<void> {
  const root = findWorkspaceRoot();
  const folder = reportsFolder(given, root);
  const shards = readShards(paths.length > 0 ? paths : [reportsFolder({}, root)]);
  const merged = mergeShards(shards);
  const results = merged.results.sort(byName);
  const coverage = await mergeCoverage(shards, merged.problems.length === 0, root, given);
  const problems = [...new Set([...merged.problems, ...reasonsToFail(results, [], root), ...coverage.problems])];
  writeReports(folder, results, { root, problems });
  const failures = results.filter(({ failsRun }) => failsRun);
  const lines = [
    `Merged into ${relative('', join(folder, PAGE_FILE))}:`,
    ...statusLines(results),
    ...remarkLines(results),
    ...failures.map((result) => resultLine(result)),
    ...coverage.lines,
  ];
  console.log(lines.join('\n'));
  for (const problem of problems) console.error(`ERROR    ${printable(problem)}`);
  if (failures.length > 0 || problems.length > 0) process.exitCode = EXIT.failure;
}

export function mergeCommand(): Command {
  return new Command('merge')
    .description(
      'Joins the results and coverage of shards into one report. Fails if a test failed or a shard is missing.',
    )
    .argument('[paths...]', "shard-K-of-N.json files, or folders that hold them (default: the workspace's out)")
    .option('-o, --output-dir <dir>', "where the report goes (default: the workspace's out)")
    .option('--threshold <percent>', 'fail below this coverage, as for "nx coverage-report"')
    .action(merge);
}
