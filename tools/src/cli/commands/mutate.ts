import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { selectMatching } from '../../suite/select.js';
import { findWorkspaceRoot } from '../../suite/workspace.js';
import { commaList, EXIT, wholeNumber } from '../main.js';
import { openRunAside, pick, withOptions } from '../options.js';

interface Given {
  base?: string;
  tests?: string[];
  dryRun?: boolean;
  minScore: number;
  outputDir?: string;
}

async function action(paths: string[], given: Given, command: Command): Promise<void> {
  const { mutate } = await import('../../mutate/mutate.js');
  const { forgetMutationReport } = await import('../../mutate/mutation-report.js');
  const { tests, base, dryRun, outputDir = join(findWorkspaceRoot(), 'out') } = given;
  if (!dryRun) forgetMutationReport(resolve(outputDir));
  const { workspace, entries, options, store } = await openRunAside(command);
  const chosen = new Set(tests ? pick(entries, (all) => selectMatching(all, tests, process.cwd())) : entries);
  const score = await mutate({
    workspace,
    options,
    entries: entries.filter((entry) => chosen.has(entry) || entry.library !== undefined),
    paths,
    base,
    known: store,
    outputFolder: dryRun ? undefined : resolve(outputDir),
  });
  if (score !== undefined && score < given.minScore) process.exitCode = EXIT.failure;
}

export function mutateCommand(): Command {
  return withOptions(new Command('mutate'))
    .description('Plants faults in a copy of the library, and shows which of them the tests catch.')
    .argument('[paths...]', 'patches, library sources, or folders of either (default: every source)')
    .option('--base <ref>', 'only the mutants on lines that have changed since this git revision')
    .option('--tests <a,b>', 'only these tests: directories, names or patterns, as for run-tests', commaList)
    .option('--dry-run', 'list the mutants, and try none')
    .option('--min-score <percent>', 'fail if fewer of the mutants are noticed', wholeNumber, 100)
    .option('-o, --output-dir <dir>', "where mutation.json and mutation.html go (default: the workspace's out)")
    .action(action);
}
