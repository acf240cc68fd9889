import { join, relative, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { jsonText, writeAtomically } from '../../files/write.js';
import { shellLine } from '../../process/quote.js';
import { xunitXml } from '../../report/junit.js';
import { writeResultFiles } from '../../report/result-files.js';
import { writeReports } from '../../report/write-reports.js';
import { openSuite, withConditions, type Conditions } from '../conditions.js';
import { wholeNumber } from '../main.js';
import { runAndReport } from '../run-and-report.js';
import { openOutputFolders, openWorkFolder, reportsFolder, type FolderOptions } from '../run-folders.js';
import { select, type SelectionOptions } from '../selection.js';
import { parseShard, prepareShard, saveShard, takeShard, type ShardOptions } from '../sharding.js';

interface Given extends Conditions, FolderOptions, SelectionOptions, ShardOptions {
  skipPassed?: boolean;
  listJson?: string;
  rewrite?: boolean;
  showErrorOutput?: boolean;
  diffs?: boolean;
  showTimeInfo?: boolean;
  truncateLogs: number;
  maxConsecutiveFailures: number;
  xunitOutput?: string;
  failureExitCode: number;
}

async function runTests(patterns: string[], given: Given): Promise<void> {
  const suite = openSuite(given);
  const { workspace, options } = suite;
  if (given.onlyLarge) options.discriminants.push('large');
  prepareShard(given, reportsFolder(given, workspace.root));
  const whole = await select(suite, patterns, given);
  const share = given.shard && (await takeShard(suite, whole, given.shard, given.durations));
  let selected = share?.entries ?? whole;
  if (given.listJson !== undefined) {
    const listing = selected.map(({ test }) => ({ test_name: test.name, test_dir: test.folder, test_matcher: null }));
    writeAtomically(resolve(given.listJson), jsonText(listing));
    return;
  }
  const work = openWorkFolder(given);
  const output = openOutputFolders(given, workspace.root);
  if (given.skipPassed) {
    const passed = new Set(
      output.previous.flatMap(({ name, status }) => (['PASS', 'XFAIL', 'XPASS'].includes(status) ? [name] : [])),
    );
    selected = selected.filter(({ test }) => !passed.has(test.name));
  }
  const { rewrite = false, updateSessions = false, truncateLogs, maxConsecutiveFailures } = given;
  Object.assign(options, {
    workRoot: work.workRoot,
    cleanup: work.cleanup,
    rewrite,
    updateSessions,
    truncateLogs,
    maxConsecutiveFailures,
  });

  const showErrorOutput = given.showErrorOutput ?? given.diffs ?? (process.stdout.isTTY && process.stderr.isTTY);
  const { results, failed, problems } = await runAndReport(suite, selected, {
    showErrorOutput,
    showTime: given.showTimeInfo ?? false,
    isShard: share !== undefined,
  }).finally(work.close);
  writeReports(output.reports, results, { root: workspace.root, problems });
  writeResultFiles(output.current, results, shellLine(['run-tests', ...process.argv.slice(2)]));
  if (given.xunitOutput !== undefined) {
    writeAtomically(
      resolve(given.xunitOutput),
      xunitXml(results, (folder) => relative(process.cwd(), join(workspace.root, folder))),
    );
  }
  if (share) await saveShard(output.reports, suite, share, { results, problems });
  if (failed) process.exitCode = given.failureExitCode;
}

export function runTestsCommand(): Command {
  const ignored = (flags: string): Option => new Option(flags).hideHelp();
  return withConditions(new Command('run-tests'))
    .description('Runs the tests of the workspace through Nx and its cache.')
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
    .option('--rewrite', 'write the baselines that differ')
    .option('--update-sessions', 'make the recorded sessions of the selected tests again')
    .option('-E, --show-error-output', 'print the diff or log of each failure (the default on a terminal)')
    .option('--diffs', 'the same as -E')
    .option('--show-time-info', 'add its duration to each result')
    .option('-T, --truncate-logs <n>', 'the lines to keep at each end of a long output; 0 keeps all', wholeNumber, 200)
    .option(
      '-M, --max-consecutive-failures <n>',
      'skip the remaining tests after this many failures in a row',
      wholeNumber,
      0,
    )
    .option('-t, --temp-dir <dir>', 'make the working directories in a new folder inside this one')
    .option('--no-random-temp-subdir', 'use the -t folder itself')
    .option('-d, --dev-temp [dir]', 'really run every test, and keep its working directory here (default: tmp)')
    .addOption(
      new Option('--cleanup-mode <mode>', 'which working directories to remove')
        .choices(['none', 'passing', 'all'])
        .default('passing'),
    )
    .option('-o, --output-dir <dir>', "where results go (default: the workspace's out)")
    .option('--old-output-dir <dir>', 'the results of the previous run')
    .option('--rotate-output-dirs', 'move the previous results from new to old')
    .option('--xunit-output <file>', 'also write the results as xUnit XML')
    .option('--failure-exit-code <n>', 'the exit status when a test fails', wholeNumber, 1)
    .addOption(ignored('--no-gaia-output'))
    .addOption(ignored('--cache'))
    .action(runTests);
}
