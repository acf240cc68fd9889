import { resolve } from 'node:path';
import type { TaskGraph } from '@nx/devkit';
import { changesSince, type Changes } from '../affected/changes.js';
import { SuiteMap } from '../affected/suite-map.js';
import { refuseUntestedChanges } from '../affected/untested-changes.js';
import { TARGETS } from '../drivers/driver.js';
import { UsageError } from '../errors.js';
import type { GivenFlags } from '../options/read.js';
import type { Entry } from '../plan/catalogue.js';
import { fewOf } from '../report/console.js';
import type { Run } from '../run/run.js';
import { awaitedRoots, projectRootsMatching } from './private/modules.js';
import { readNxSettings } from './private/settings.js';
import { waitsForTasks } from './run-selection.js';
import { askNx } from './start-nx.js';

/** The flags of `nx affected` that decide what it selects. */
const SELECTING_FLAGS = ['base', 'head', 'files', 'uncommitted', 'untracked', 'exclude'];

const listed = (values: readonly string[] = []): string[] => values.flatMap((value) => value.split(','));

function defaultBase({ env, workspace }: Run): string {
  const settings = readNxSettings(workspace.root);
  return env.NX_BASE || (settings.defaultBase ?? settings.affected?.defaultBase ?? 'main');
}

async function affectedBy(run: Run, changes: Changes, entries: readonly Entry[]): Promise<Entry[]> {
  const { workspace, planner } = run;
  refuseUntestedChanges(changes, planner.libraries);
  const isAffected = (await SuiteMap.of(workspace, planner.surroundings, run.entries)).affectedBy(changes);
  return entries.filter(({ root }) => isAffected(root));
}

async function rootsThatNxSelects(run: Run, targets: readonly string[], flags: GivenFlags): Promise<string[]> {
  const given = SELECTING_FLAGS.flatMap((name) => (flags[name] ? `--${name}=${flags[name].join()}` : []));
  const { tasks } = await askNx(
    run,
    (file) => ['affected', ...given, '-t', ...targets, `--graph=${file}`],
    (answer, status) => (status === 0 ? (answer as { tasks?: TaskGraph } | undefined)?.tasks : undefined),
  );
  return Object.values(tasks).flatMap(({ projectRoot }) => projectRoot ?? []);
}

/** Those of the entries that the changes since a revision can affect, and that revision. */
export async function affectedSince(
  run: Run,
  entries: readonly Entry[],
  base = defaultBase(run),
): Promise<{ affected: Entry[]; base: string }> {
  const changes = await changesSince(run.workspace.root, { base, head: run.env.NX_HEAD || undefined });
  const roots = new Set([
    ...(await affectedBy(run, changes, entries)).map(({ root }) => root),
    // Only Nx knows which changes reach the tasks that a test waits for.
    ...(waitsForTasks(run, entries) ? await rootsThatNxSelects(run, TARGETS, { base: [base] }) : []),
  ]);
  return { affected: entries.filter(({ root }) => roots.has(root)), base };
}

async function changesFor(run: Run, flags: GivenFlags): Promise<Changes> {
  const { root } = run.workspace;
  if (flags.stdin?.at(-1) === 'true') {
    throw new UsageError(
      'Nx does not tell a plugin the files of --stdin, so tests could be missed. Use --files, or "run-tests --affected".',
    );
  }
  const named = listed(flags.files).map((path) => resolve(root, path));
  if (named.length > 0) return { paths: named, exporters: [] };
  if ([flags.uncommitted, flags.untracked].some((values) => values?.at(-1) === 'true'))
    return changesSince(root, { base: 'HEAD' });
  const head = flags.head?.at(-1) ?? (run.env.NX_HEAD || undefined);
  return changesSince(root, { base: flags.base?.at(-1) ?? defaultBase(run), head });
}

/** We can run a test that Nx passes over, but not the tasks that wait for it. */
async function refuseUnseen(
  run: Run,
  awaited: Entry[],
  waiting: ReadonlyMap<string, string>,
  targets: string[],
  flags: GivenFlags,
): Promise<void> {
  if (awaited.length === 0) return;
  const selected = new Set(await rootsThatNxSelects(run, targets, flags));
  const unseen = awaited.filter(({ root }) => !selected.has(root));
  if (unseen.length === 0) return;
  const left = [...new Set(unseen.map(({ root }) => waiting.get(root)))].join(' ');
  throw new UsageError(
    `The changes can affect ${fewOf(unseen.map(({ test }) => test.name))}, but Nx does not see that, and would leave out the tasks that wait for them. ` +
      `Run "run-tests --affected", and then "nx run-many -t ${left}".`,
  );
}

/** The entries that an `nx affected` command with these flags must run, whichever of them Nx selects. */
export async function dueUnderNx(run: Run, command: string, flags: GivenFlags): Promise<Entry[]> {
  const targets = [...command.split(':').slice(1), ...[flags.t, flags.target, flags.targets].flatMap(listed)];
  const excluded = new Set(projectRootsMatching(listed(flags.exclude)));
  const waiting = awaitedRoots(targets, excluded);
  const isAsked = (entry: Entry): boolean =>
    !excluded.has(entry.root) && entry.targets.some((target) => targets.includes(target));
  const isAwaited = ({ root }: Entry): boolean => waiting.has(root);
  const entries = run.entries.filter((entry) => isAsked(entry) || isAwaited(entry));
  if (entries.length === 0) return [];
  const affected = await affectedBy(run, await changesFor(run, flags), entries);
  await refuseUnseen(run, affected.filter(isAwaited), waiting, targets, flags);
  return affected.filter(isAsked);
}
