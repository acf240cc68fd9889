import { Command, Option } from 'commander';
import { UsageError } from '../../errors.js';
import type { Series } from '../../perf/compare.js';
import { EXIT, positiveNumber, wholeNumber } from '../main.js';
import { openRunAside, withOptions } from '../options.js';

interface Given {
  base?: string;
  rounds: number;
  threshold: number;
}

async function report(base: Series[], next: Series[], thresholdPercent: number): Promise<void> {
  const { compare } = await import('../../perf/compare.js');
  const { comparisonText } = await import('../../perf/comparison-text.js');
  const comparison = compare(base, next, thresholdPercent / 100);
  console.log(comparisonText(comparison));
  if (comparison.rows.length === 0) throw new UsageError('Nothing was timed on both sides, so nothing was compared.');
  if (comparison.rows.some(({ verdict }) => verdict === 'slower')) process.exitCode = EXIT.failure;
  else if (comparison.rows.some(({ low }) => low === 0))
    throw new UsageError('There are too few rounds for a regression to show. Raise --rounds or --perf-rounds.');
}

async function compareReports(base: string, next: string, _: unknown, command: Command): Promise<void> {
  const { readPerfReport } = await import('../../perf/benchmark-series.js');
  await report(readPerfReport(base), readPerfReport(next), command.optsWithGlobals<Given>().threshold);
}

async function compareRevisions(selection: string[], given: Given, command: Command): Promise<void> {
  const { base, rounds, threshold } = given;
  if (base === undefined) throw new UsageError('Name the revision to compare with, as in --base=main.');
  const { measureRevisions } = await import('../../perf/revisions.js');
  const { workspace, options } = await openRunAside(command);
  const measured = await measureRevisions({ workspace, options, selection, base, rounds, say: console.error });
  await report(measured.base, measured.next, threshold);
  if (measured.broken.length > 0) throw new UsageError(`These fail: ${measured.broken.join(', ')}.`, EXIT.failure);
}

export function perfCommand(): Command {
  const perf = withOptions(new Command('perf'))
    .description('Times tests under a base revision and in the working tree, and fails on a regression.')
    .argument('<selection...>', 'tests, groups or "all", each with ~ before it to leave it out')
    .option('--base <ref>', 'the git revision to compare with')
    .option('--rounds <n>', 'the fewest times that each test runs on each side', wholeNumber, 7)
    .addOption(new Option('--threshold <percent>', 'the least change that counts').argParser(positiveNumber).default(5))
    .action(compareRevisions);
  perf
    .command('compare')
    .description('Compares two files written by --perf-report, and fails on a regression.')
    .argument('<base>')
    .argument('<new>')
    .configureHelp({ showGlobalOptions: true })
    .action(compareReports);
  return perf;
}
