import { join, relative } from 'node:path';
import { Command } from 'commander';
import { Store } from '../../cache/store.js';
import type { CoverageOutcome } from '../../coverage/report/report-coverage.js';
import { messageOf } from '../../errors.js';
import { clearCoverageReport } from '../../coverage/report/report-folder.js';
import { readOptions, reportsFolderOf } from '../../options/read.js';
import { printable, summaryLines } from '../../report/console.js';
import { mergeShards } from '../../report/shards/merge.js';
import { coverageFolderOf, readShards, type ShardRecord } from '../../report/shards/shard-file.js';
import { clearReports, PAGE_FILE } from '../../report/write-reports.js';
import { finishRun } from '../../run/finish.js';
import { defaultRunOptions } from '../../suite/run-options.js';
import { loadWorkspace } from '../../suite/workspace.js';
import { EXIT } from '../main.js';
import { sourcesOf, withOptions } from '../options.js';

interface Given {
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
  clearCoverageReport(root);
  if (!isWhole) return { lines: ['No coverage report was made.'], problems: [] };
  if (without.length > 0)
    return { lines: [], problems: [`${without.join(', ')}: no coverage. Run every shard with --coverage.`] };
  const { reportCoverage } = await import('../../coverage/report/report-coverage.js');
  return reportCoverage([...shards.keys()].map(coverageFolderOf), root, { threshold }).catch((error: unknown) => ({
    lines: [],
    problems: [messageOf(error)],
  }));
}

async function merge(paths: string[], given: Given, command: Command): Promise<void> {
  const sources = sourcesOf(command);
  const outputFolder = reportsFolderOf(sources);
  clearReports(outputFolder);
  if (given.threshold !== undefined) clearCoverageReport(sources.root);
  const workspace = loadWorkspace(sources.root);
  const shards = readShards(paths.length > 0 ? paths : [reportsFolderOf({ ...sources, flags: {} })]);
  const merged = mergeShards(shards);
  const coverage = await mergeCoverage(shards, merged.problems.length === 0, workspace.root, given);
  const [{ flags = {} } = {}] = shards.values();
  const { results, problems, failed } = await finishRun({
    ...{ workspace, part: 'merge', results: merged.results },
    options: { ...defaultRunOptions(), outputFolder, flags },
    problems: [...merged.problems, ...coverage.problems],
  });
  // The shards' stores may have been copied into one, which no run would trim before it is saved.
  const { storeFolder, storeLimitMib } = readOptions(
    sources,
    ({ name }) => name === 'cache-dir' || name === 'cache-mib',
  );
  new Store(storeFolder, storeLimitMib).trim(true);
  const title = `Merged into ${relative('', join(outputFolder, PAGE_FILE))}:`;
  console.log([...summaryLines(results, title), ...coverage.lines].join('\n'));
  for (const problem of problems) console.error(`ERROR    ${printable(problem)}`);
  if (failed) process.exitCode = EXIT.failure;
}

export function mergeCommand(): Command {
  return withOptions(new Command('merge'), ({ name }) => name === 'output-dir')
    .description(
      'Joins the results and coverage of shards into one report. Fails if a test failed or a shard is missing.',
    )
    .argument('[paths...]', "shard-K-of-N.json files, or folders that hold them (default: the workspace's out)")
    .option('--threshold <percent>', 'fail below this coverage, as for "nx coverage-report"')
    .action(merge);
}
