import { join, relative } from 'node:path';
import { Command } from 'commander';
import { printable, remarkLines, resultLine, statusLines } from '../../report/console.js';
import { mergeShards } from '../../report/shards/merge.js';
import { readShards } from '../../report/shards/shard-file.js';
import { PAGE_FILE, writeReports } from '../../report/write-reports.js';
import { byName, reasonsToFail } from '../../run/conclude.js';
import { findWorkspaceRoot } from '../../suite/workspace.js';
import { EXIT } from '../main.js';
import { reportsFolder } from '../run-folders.js';

function merge(paths: string[], given: { outputDir?: string }): void {
  const root = findWorkspaceRoot(process.env.NX_ADA_WORKSPACE ?? process.cwd());
  const folder = reportsFolder(given, root);
  const shards = readShards(paths.length > 0 ? paths : [reportsFolder({}, root)]);
  const merged = mergeShards(shards);
  const results = merged.results.sort(byName);
  const problems = [...new Set([...merged.problems, ...reasonsToFail(results, [])])];
  writeReports(folder, results, { root, problems });
  const failures = results.filter(({ failsRun }) => failsRun);
  const lines = [
    `Merged into ${relative('', join(folder, PAGE_FILE))}:`,
    ...statusLines(results),
    ...remarkLines(results),
    ...failures.map((result) => resultLine(result)),
  ];
  console.log(lines.join('\n'));
  for (const problem of problems) console.error(`ERROR    ${printable(problem)}`);
  if (failures.length > 0 || problems.length > 0) process.exitCode = EXIT.failure;
}

export function mergeCommand(): Command {
  return new Command('merge')
    .description('Joins the results of shards into one report. Fails if a test failed or a shard is missing.')
    .argument('[paths...]', "shard-K-of-N.json files, or folders that hold them (default: the workspace's out)")
    .option('-o, --output-dir <dir>', "where the report goes (default: the workspace's out)")
    .action(merge);
}
