import { join, relative, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { UsageError } from '../../errors.js';
import { writeAtomically } from '../../files/write.js';
import type { Entry } from '../../plan/catalogue.js';
import { shellLine } from '../../process/quote.js';
import { writeResultFiles } from '../../report/result-files.js';
import { writeReports } from '../../report/write-reports.js';
import { selectListed, selectMatching } from '../../suite/select.js';
import { openSuite, pick, withConditions, type Conditions, type Suite } from '../conditions.js';
import { wholeNumber } from '../main.js';
import { runAndReport } from '../run-and-report.js';
import { openOutputFolders, openWorkFolder, type FolderOptions } from '../run-folders.js';

interface Given extends Conditions, FolderOptions {
  testlist?: string;
  onlyLarge?: boolean;
  onlyReplay?: boolean;
  skipPassed?: boolean;
  listJson?: string;
  rewrite?: boolean;
  updateSessions?: boolean;
  showErrorOutput?: boolean;
  diffs?: boolean;
  showTimeInfo?: boolean;
  truncateLogs: number;
  maxConsecutiveFailures: number;
  xunitOutput?: string;
  failureExitCode: number;
}

const hasSessions = ({ runnable }: Entry): boolean => runnable?.driver.hasSessions?.(runnable.settings) ?? false;

function select({ entries }: Suite, patterns: string[], given: Given): Entry[] {
  // As upstream has no such check, a library is compiled whole only when it is named.
  const tests = entries.filter(({ library }) => library === undefined || patterns.includes(library));
  const matching = patterns.length > 0 ? pick(tests, (all) => selectMatching(all, patterns, process.cwd())) : tests;
  const { testlist } = given;
  const listed = new Set(testlist === undefined ? tests : pick(tests, (all) => selectListed(all, testlist)));
  const selected = matching.filter((entry) => {
    const { runnable, test } = entry;
    if (!listed.has(entry) || !runnable) return listed.has(entry);
    if (given.onlyLarge && !runnable.settings.large && !runnable.driver.mustFail) return false;
    if (given.updateSessions) return hasSessions(entry);
    return !given.onlyReplay || test.yaml.fields.replay !== undefined;
  });
  if (selected.length === 0) throw new UsageError('No test is selected, so there is nothing to check.');
  return selected;
}

async function runTests(patterns: string[], given: Given): Promise<void> {
  const suite = openSuite(given);
  const { workspace, options } = suite;
  let selected = select(suite, patterns, given);
  if (given.listJson !== undefined) {
    const listing = selected.map(({ test }) => ({ test_name: test.name, test_dir: test.folder, test_matcher: null }));
    writeAtomically(resolve(given.listJson), `${JSON.stringify(listing, null, 2)}\n`);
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
  if (given.onlyLarge) options.discriminants.push('large');

  const showErrorOutput = given.showErrorOutput ?? given.diffs ?? (process.stdout.isTTY && process.stderr.isTTY);
  const { results, failed } = await runAndReport(suite, selected, {
    showErrorOutput,
    showTime: given.showTimeInfo ?? false,
  }).finally(work.close);
  writeReports(output.reports, results);
  writeResultFiles(output.current, results, shellLine(['run-tests', ...process.argv.slice(2)]));
  if (given.xunitOutput !== undefined) {
    const { xunitXml } = await import('../../report/junit.js');
    writeAtomically(
      resolve(given.xunitOutput),
      xunitXml(results, (folder) => relative(process.cwd(), join(workspace.root, folder))),
    );
  }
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
    .option('--skip-passed', 'leave out the tests that passed in the previous run')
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
