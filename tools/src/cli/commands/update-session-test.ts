import { Command } from 'commander';
import { UsageError } from '../../errors.js';
import { runSelection } from '../../nx/run-selection.js';
import { reportsFolderOf } from '../../options/read.js';
import { clearReports } from '../../report/write-reports.js';
import { finishRun } from '../../run/finish.js';
import { selectExactly } from '../../suite/select.js';
import { LiveReport } from '../live-report.js';
import { EXIT } from '../main.js';
import { openRun, pick, sourcesOf, withOptions } from '../options.js';

async function updateSessions(names: string[], _: unknown, command: Command): Promise<void> {
  clearReports(reportsFolderOf(sourcesOf(command)));
  const run = await openRun(command, {
    adjust(options) {
      options.updateSessions = true;
      options.discriminants.push('large');
    },
  });
  const { workspace, options, planner } = run;
  const selected = pick(run.entries, (tests) => selectExactly(tests, names, 'The argument'));
  for (const { test, runnable } of selected) {
    if (!runnable?.driver.hasSessions?.(runnable.settings)) {
      throw new UsageError(
        test.problem ?? `${test.path} has no sessions to update: that takes a proof with "replay: session".`,
      );
    }
  }
  const live = new LiveReport(selected.length, options, { showErrorOutput: true, showTime: false });
  const results = await runSelection(run, selected, live.onEvent);
  const finished = await finishRun({ workspace, options, results, problems: planner.missingTools() });
  live.summarise(finished);
  if (finished.failed) process.exitCode = EXIT.failure;
}

export function updateSessionTestCommand(): Command {
  return withOptions(new Command('update-session-test'), ({ name }) => name !== 'rewrite')
    .description('Proves tests afresh, one at a time, and records their sessions. Baselines are never rewritten.')
    .argument('<tests...>', 'the exact paths or names of tests with "replay: session"')
    .action(updateSessions);
}
