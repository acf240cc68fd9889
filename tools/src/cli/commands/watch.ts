import { Command } from 'commander';
import { namesInEnvFiles } from '../../nx/private/modules.js';
import { waitsForTasks } from '../../nx/run-selection.js';
import { fewOf, printable, resultLine } from '../../report/console.js';
import { refuseOthersReports } from '../../report/write-reports.js';
import { reportsFolder } from '../../suite/run-options.js';
import { findWorkspaceRoot } from '../../suite/workspace.js';
import type { WatchedSelection, WatchEvent } from '../../watch/watch.js';
import { LiveReport } from '../live-report.js';
import { EXIT, onInterruption } from '../main.js';
import { openRun, withOptions } from '../options.js';
import { select, type SelectionOptions } from '../selection.js';

const WIND_UP_MS = 5000;
const RUN_OPTIONS = ['output-dir', 'truncate-logs'];

/** Opens the workspace as a new command would, which has not yet taken any variable from `.env`. */
async function openAfresh(command: Command, patterns: string[], env: NodeJS.ProcessEnv): Promise<WatchedSelection> {
  for (const name of Object.keys(process.env)) if (!(name in env)) Reflect.deleteProperty(process.env, name);
  // Nx reads these files itself. To look at them has them watched.
  namesInEnvFiles(findWorkspaceRoot());
  const run = await openRun(command, {
    adjust: (options) => Object.assign(options, { rewrite: false, cleanup: 'all', maxConsecutiveFailures: 0 }),
  });
  refuseOthersReports(reportsFolder(run.workspace.root, run.options));
  const selected = await select(run, patterns, command.opts<SelectionOptions>());
  const waiting = waitsForTasks(run, selected) ? selected.filter((entry) => waitsForTasks(run, [entry])) : [];
  const names = fewOf(waiting.map(({ test }) => test.name));
  const leftOut = `Only Nx can run the dependsOn of ${names}. Use run-tests for that, and select other tests here.`;
  return {
    run,
    entries: selected.filter((entry) => !waiting.includes(entry)),
    problems: [...run.planner.missingTools(), ...(waiting.length > 0 ? [leftOut] : [])],
  };
}

function printer(first: WatchedSelection): (event: WatchEvent) => void {
  const shown = { showErrorOutput: true, showTime: true };
  const live = new LiveReport(first.entries.length, first.run.options, shown);
  return (event) => {
    if (event.type === 'round') live.restart(event.pending, event.run.options);
    else if (event.type === 'unreadable') live.pause([`ERROR    ${printable(event.text)}`]);
    else if (event.type === 'verdict') {
      const earlier = event.finished.results.filter(({ failsRun, cached }) => failsRun && cached);
      live.summarise(event.finished);
      live.pause(earlier.map((result) => `INFO     Still: ${resultLine(result, false)}`));
    } else live.onEvent(event);
  };
}

async function action(patterns: string[], _: SelectionOptions, command: Command): Promise<void> {
  const { Watch } = await import('../../watch/watch.js');
  const env = { ...process.env };
  const open = (): Promise<WatchedSelection> => openAfresh(command, patterns, env);
  // A mistake on the command line ends the command. Later ones wait to be mended.
  const watch = await open().then((first) => new Watch(first.run, open, printer(first)));
  onInterruption(() => {
    watch.stop();
    // Planning cannot be cancelled, and Alire may be in the middle of a download.
    setTimeout(() => process.exit(EXIT.interrupted), WIND_UP_MS).unref();
  });
  await watch.run();
  process.exitCode = EXIT.interrupted;
}

export function watchCommand(): Command {
  return withOptions(new Command('watch'), ({ name, isForRuns }) => !isForRuns || RUN_OPTIONS.includes(name))
    .description('Runs the tests, and on each save those that the change reaches. Ctrl-C ends it.')
    .argument('[tests...]', 'directories, names or patterns, as for run-tests')
    .option('--testlist <file>', 'only the tests listed in a file, one path or name on each line')
    .option('--with-libraries', 'also compile each library whole')
    .action(action);
}
