import { join } from 'node:path';
import { Command } from 'commander';
import { UsageError } from '../../errors.js';
import { writeReports } from '../../report/write-reports.js';
import { selectExactly } from '../../suite/select.js';
import { openSuite, pick, withConditions, type Conditions } from '../conditions.js';
import { EXIT } from '../main.js';
import { runAndReport } from '../run-and-report.js';

async function updateSessions(names: string[], given: Conditions): Promise<void> {
  const suite = openSuite(given);
  const selected = pick(suite.entries, (tests) => selectExactly(tests, names, 'The argument'));
  for (const { test, runnable } of selected) {
    if (!runnable?.driver.hasSessions?.(runnable.settings)) {
      throw new UsageError(
        test.problem ?? `${test.path} has no sessions to update: that takes a proof with "replay: session".`,
      );
    }
  }
  suite.options.updateSessions = true;
  suite.options.discriminants.push('large');
  const { results, problems, failed } = await runAndReport(suite, selected, { showErrorOutput: true, showTime: false });
  writeReports(join(suite.workspace.root, 'out'), results, { root: suite.workspace.root, problems });
  if (failed) process.exitCode = EXIT.failure;
}

export function updateSessionTestCommand(): Command {
  return withConditions(new Command('update-session-test'))
    .description('Proves tests afresh, one at a time, and records their sessions. Baselines are never rewritten.')
    .argument('<tests...>', 'the exact paths or names of tests with "replay: session"')
    .action(updateSessions);
}
