import { join, relative, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { UsageError } from '../../errors.js';
import { jsonText, writeAtomically } from '../../files/write.js';
import { runSelection } from '../../nx/run-selection.js';
import { reportsFolderOf } from '../../options/read.js';
import { shellLine } from '../../process/quote.js';
import { xunitXml } from '../../report/junit.js';
import { writeResultFiles } from '../../report/result-files.js';
import { clearReports, lastStatuses, refuseOthersReports } from '../../report/write-reports.js';
import { finishRun } from '../../run/finish.js';
import { LiveReport } from '../live-report.js';
import { wholeNumber } from '../main.js';
import { openRun, sourcesOf, withOptions } from '../options.js';
import { clearResultFiles, openWorkFolder, type FolderOptions } from '../run-folders.js';
import { select, type SelectionOptions } from '../selection.js';
import { parseShard, prepareShard, saveShard, takeShard, type ShardOptions } from '../sharding.js';

interface Given extends FolderOptions, SelectionOptions, ShardOptions {
  skipPassed?: boolean;
  listJson?: string;
  showErrorOutput?: boolean;
  diffs?: boolean;
  showTimeInfo?: boolean;
  failureExitCode: number;
}

async function listTests(file: string, patterns: string[], given: Given, command: Command): Promise<void> {
  const run = await openRun(command, { adjust: ({ discriminants }) => given.onlyLarge && discriminants.push('large') });
  const whole = await select(run, patterns, given);
  const entries = given.shard ? (await takeShard(run, whole, given.shard, given.durations)).entries : whole;
  const listing = entries.map(({ test }) => ({ test_name: test.name, test_dir: test.folder, test_matcher: null }));
  writeAtomically(resolve(file), jsonText(listing));
}

/** Whatever stops this run, nothing that an earlier one wrote may be taken for its own. Returns where results go. */
function clearOutput(command: Command): { reports: string; resultFiles: string } {
  const given = command.opts<Given>();
  const reports = reportsFolderOf(sourcesOf(command));
  prepareShard(given, reports);
  clearReports(reports);
  return { reports, resultFiles: clearResultFiles(given, reports) };
}

async function runTests(patterns: string[], given: Given, command: Command): Promise<void> {
  if (given.listJson !== undefined) return listTests(given.listJson, patterns, given, command);
  const previous = given.skipPassed ? lastStatuses(given.oldOutputDir ?? reportsFolderOf(sourcesOf(command))) : [];
  const passed = new Set(
    previous.flatMap(({ name, status }) => (['PASS', 'XFAIL', 'XPASS'].includes(status) ? name : [])),
  );
  const { reports, resultFiles } = clearOutput(command);
  refuseOthersReports(reports);
  if (given.durations !== undefined && !given.shard)
    throw new UsageError('--durations balances shards. Add --shard=K/N.');
  const run = await openRun(command, {
    adjust(options) {
      Object.assign(options, openWorkFolder(given), { updateSessions: given.updateSessions ?? false });
      if (given.onlyLarge) options.discriminants.push('large');
    },
  });
  const { workspace, options, planner } = run;
  const whole = await select(run, patterns, given);
  const share = given.shard && (await takeShard(run, whole, given.shard, given.durations));
  const selected = (share?.entries ?? whole).filter(({ test }) => !passed.has(test.name));

  const showErrorOutput = given.showErrorOutput ?? given.diffs ?? (process.stdout.isTTY && process.stderr.isTTY);
  const live = new LiveReport(selected.length, options, { showErrorOutput, showTime: given.showTimeInfo ?? false });
  const finished = await finishRun({
    ...{ workspace, options, part: share && 'shard', cwd: process.cwd() },
    results: await runSelection(run, selected, live.onEvent),
    problems: planner.missingTools(),
  });
  live.summarise(finished);
  writeResultFiles(resultFiles, finished.results, shellLine(['run-tests', ...process.argv.slice(2)]), finished.stamp);
  if (given.xunitOutput !== undefined) {
    const pathOf = (folder: string): string => relative(process.cwd(), join(workspace.root, folder));
    writeAtomically(resolve(given.xunitOutput), xunitXml(finished.results, pathOf, finished.stamp));
  }
  if (share) await saveShard(reports, run, share, finished);
  if (finished.failed) process.exitCode = given.failureExitCode;
}

export function runTestsCommand(): Command {
  const ignored = (flags: string): Option => new Option(flags).hideHelp();
  const command: Command = withOptions(new Command('run-tests'), () => true)
    .description('Runs the tests of the workspace. It shares every result with Nx.')
    .argument('[tests...]', 'directories, canonical names, or patterns that are searched in the paths of tests')
    .option('--testlist <file>', 'run only the tests listed in a file, one path or name on each line')
    .option('--only-large', 'run only the large tests and the sentinel')
    .option('--only-replay', 'run only the tests that replay sessions')
    .option('--with-libraries', 'also compile each library whole, as "nx run-many -t build" does')
    .option('--affected', 'run only the tests that the changes since --base can affect')
    .option('--base <ref>', 'with --affected: the revision to compare with (default: as for "nx affected")')
    .option('--shard <k/n>', 'run the k-th of n parts of the selection; "nx-ada merge" joins them', parseShard)
    .option('--durations <file>', "with --shard: balance by the times in an earlier run's results.json")
    .addOption(new Option('--skip-passed', 'leave out the tests that passed in the previous run').conflicts('shard'))
    .option('--list-json <file>', 'run nothing, and write the selected tests to a file')
    .option('--update-sessions', 'make the recorded sessions of the selected tests again')
    .option('-E, --show-error-output', 'print the diff or log of each failure (the default on a terminal)')
    .option('--diffs', 'the same as -E')
    .option('--show-time-info', 'add its duration to each result')
    .option('-t, --temp-dir <dir>', 'make the working directories in a new folder inside this one')
    .option('--no-random-temp-subdir', 'use the -t folder itself')
    .option('-d, --dev-temp [dir]', 'really run every test, and keep its working directory here (default: tmp)')
    .option('--old-output-dir <dir>', 'the results of the previous run')
    .option('--rotate-output-dirs', 'move the previous results from new to old')
    .option('--xunit-output <file>', 'also write the results as xUnit XML')
    .option('--failure-exit-code <n>', 'the exit status when a test fails', wholeNumber, 1)
    .addOption(ignored('--no-gaia-output'))
    .addOption(ignored('--cache'))
    .action(runTests);
  return command.exitOverride((error) => {
    if (error.exitCode !== 0) clearOutput(command);
    throw error;
  });
}
