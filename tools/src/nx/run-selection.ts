import type { Entry } from '../plan/catalogue.js';
import type { TestResult } from '../report/result.js';
import type { RunEvent } from '../run/run-tickets.js';
import type { Run } from '../run/run.js';
import { UPDATE_SESSION } from './graph/projects.js';
import { refuseConditionsIn } from './graph/target-options.js';
import { defaultsFor, hasCacheOfNxAlone, ownSettingsOf, readNxSettings } from './private/settings.js';
import { askNx } from './start-nx.js';

const targetOf = ({ options }: Run, { targets: [first = 'test'] }: Entry): string =>
  options.updateSessions ? UPDATE_SESSION : first;

/** Whether any of these tests has a `dependsOn`. */
export function waitsForTasks(run: Run, entries: readonly Entry[]): boolean {
  const { workspace } = run;
  const settings = readNxSettings(workspace.root);
  let waits = false;
  for (const entry of entries) {
    const target = targetOf(run, entry);
    for (const each of [...defaultsFor(target, settings), ...ownSettingsOf(entry, target, workspace.root)]) {
      refuseConditionsIn(`${entry.project}:${target}`, each);
      waits ||= (each.dependsOn?.length ?? 0) > 0;
    }
  }
  return waits;
}

/** Only Nx can run the tasks that a test waits for, or speak to a cache that is no self-hosted server. */
function needsNx(run: Run, entries: readonly Entry[]): boolean {
  const { workspace, options, env } = run;
  const mayUseRemote = entries.length > 0 && !options.noCache && !options.noRemoteCache;
  return waitsForTasks(run, entries) || (mayUseRemote && hasCacheOfNxAlone(readNxSettings(workspace.root), env));
}

async function handOver(
  run: Run,
  entries: readonly Entry[],
  onEvent: (event: RunEvent) => void,
): Promise<TestResult[]> {
  const targets = new Set(entries.map((entry) => targetOf(run, entry)));
  const projects = entries.map(({ project }) => project);
  onEvent({
    type: 'warning',
    text: 'Nx runs these tests, for their dependsOn or its remote cache. The results follow.',
  });
  const results = await askNx(
    run,
    () => ['run-many', '--batch', '-t', ...targets, '-p', ...projects],
    (answer, status) => {
      const all = (answer ?? []) as TestResult[];
      const names = new Set(all.map(({ name }) => name));
      const isWhole = entries.every(({ test }) => names.has(test.name));
      return isWhole && (status === 0 || all.some(({ failsRun }) => failsRun)) ? all : undefined;
    },
  );
  const roots = new Map(run.entries.map(({ test, root }) => [test.name, root]));
  for (const result of results) onEvent({ type: 'result', root: roots.get(result.name) ?? '', result });
  return results;
}

/** Runs these tests here or, where that takes Nx, as `nx run-many` would. */
export async function runSelection(
  run: Run,
  entries: readonly Entry[],
  onEvent: (event: RunEvent) => void,
): Promise<TestResult[]> {
  return needsNx(run, entries) ? handOver(run, entries, onEvent) : run.execute(await run.plan(entries), { onEvent });
}
