import type { ProjectConfiguration, TargetConfiguration } from '@nx/devkit';
import { WatchedPaths } from '../../affected/watched-paths.js';
import { remember } from '../../files/memo.js';
import { isWithin, pathFrom } from '../../files/paths.js';
import { Libraries, workspaceSparklib } from '../../library/libraries.js';
import { readOptions } from '../../options/read.js';
import { readCatalogue, WORKSPACE_PROJECT, type Entry } from '../../plan/catalogue.js';
import type { Inputs } from '../../plan/inputs.js';
import { Surroundings } from '../../plan/surroundings.js';
import { recordPath } from '../../run/record.js';
import { STATE_FOLDER } from '../../suite/state-folder.js';
import { loadWorkspace, type Workspace } from '../../suite/workspace.js';
import { launcherEnvironment } from '../../toolchain/environment.js';
import { keyPath } from '../private/key-files.js';
import { hasRecordedGraph, recordGraph } from './graph-record.js';

export const UPDATE_SESSION = 'update-session';
/** Nx runs the batches of different executors one after another, so all drivers share one, and one budget. */
export const SHARED_EXECUTOR = 'suite';

export const COVERAGE_REPORT = 'coverage-report';

/** Nx takes the project at the root when a command names none, as in `nx coverage-report`. */
export const ROOT_PROJECT = {
  name: WORKSPACE_PROJECT,
  root: '.',
  targets: {
    [COVERAGE_REPORT]: {
      executor: `nx-ada:${COVERAGE_REPORT}`,
      cache: false,
      // It runs tests through an Nx of its own, on all cores.
      parallelism: false,
      metadata: { description: 'Runs the tests of coverage.manifest instrumented, and merges what they cover.' },
    },
  },
} satisfies ProjectConfiguration;

export interface AdaMetadata {
  /** The roots of the projects that this one has an edge to. */
  uses: string[];
}

/** Nx has no way to escape glob characters, and refuses a malformed glob. A wider match is harmless. */
function globOf(path: string): string {
  return path.replaceAll(/[[\]{}()!|@+?\\,]/g, '*').replaceAll(/(?<=[^/])\*\*+|\*\*+(?=[^/])/g, '*');
}

/** The inputs that Nx selects by. The cache does not rest on them, as it has the key file, and nor does `affected`. */
function fileInputsOf(patterns: readonly string[], root: string, known: Map<string, string | undefined>): string[] {
  const inputOf = (pattern: string): string | undefined => {
    const path = pattern.startsWith('/**') ? root + pattern : pattern;
    return isWithin(root, path) ? `{workspaceRoot}/${globOf(pathFrom(root, path))}` : undefined;
  };
  return [...new Set(patterns)]
    .map((pattern) => remember(known, pattern, () => inputOf(pattern)))
    .filter((input) => input !== undefined)
    .sort();
}

/** Each library that the inputs come from, and the test that lends its `sources`. */
function edgesOf(
  entry: Entry,
  inputs: Inputs | undefined,
  libraries: Libraries,
  roots: ReadonlyMap<string, string>,
): string[] {
  const tree = inputs?.tree?.projects;
  const imported = libraries.plain
    .filter(({ project }) => tree?.projects.some(({ path }) => path === project))
    .map(({ name }) => name);
  const used = [
    ...imported,
    ...(tree?.usesSparklib ? [libraries.presetName ?? ''] : []),
    ...(inputs?.client.origins ?? []),
  ];
  return [...new Set(used.flatMap((name) => roots.get(name) ?? []))].filter((root) => root !== entry.root);
}

function projectOf(entry: Entry, fileInputs: string[], uses: string[]): ProjectConfiguration {
  const { test, project, root, targets, runnable, library } = entry;
  const executor = `nx-ada:${SHARED_EXECUTOR}`;
  const target: TargetConfiguration = {
    executor,
    cache: true,
    inputs: [
      ...fileInputs,
      { fileset: `{workspaceRoot}/${STATE_FOLDER}/${keyPath(project)}`, includeIgnored: true },
      { externalDependencies: [] },
    ],
    outputs: [`{workspaceRoot}/${STATE_FOLDER}/${recordPath(project)}`],
    metadata: {
      description: runnable?.driver.description ?? 'Reports why the test cannot be read.',
      technologies: ['ada'],
    },
  };
  const update: TargetConfiguration = {
    executor,
    cache: false,
    // Nx's default inputs take in the files of each library, and it stops at one that has no folder of its own.
    inputs: [],
    options: { updateSessions: true },
    metadata: { description: 'Makes the recorded sessions again.' },
  };
  const testTags = [
    `driver:${test.driver ?? 'unknown'}`,
    `group:${test.path.split('/', 1)[0] ?? ''}`,
    ...(runnable?.settings.large ? ['large'] : []),
  ];
  return {
    name: project,
    root,
    projectType: library === undefined ? 'application' : 'library',
    tags: library === undefined ? ['ada:test', ...testTags] : ['ada:library'],
    targets: {
      ...Object.fromEntries(targets.map((name) => [name, target])),
      ...(runnable?.driver.hasSessions?.(runnable.settings) && { [UPDATE_SESSION]: update }),
    },
    metadata: { ada: { uses } satisfies AdaMetadata },
  };
}

/** Only the workspace's own files can show in a git diff, so its own SPARKlib is the one to follow. */
function followedSource(workspace: Workspace): string | true | undefined {
  const { root } = workspace;
  const sources = { flags: {}, env: process.env, cwd: root, root };
  return (
    workspaceSparklib(workspace)?.root ?? readOptions(sources, ({ name }) => name === 'sparklib-source').sparklibSource
  );
}

/** A project for each test, for each library and for the workspace, by root. */
export async function inferProjects(root: string): Promise<Record<string, ProjectConfiguration>> {
  const workspace = loadWorkspace(root);
  const source = followedSource(workspace);
  // In a fresh checkout, a launcher may have sources to generate, and a proof has a test for each. The run reports its failure.
  if (!hasRecordedGraph(workspace)) await launcherEnvironment(workspace, process.env).catch(() => undefined);
  const surroundings = new Surroundings(workspace, process.env, false, ({ env, view }) => ({
    libraries: new Libraries(workspace, env, { source, view }),
  }));
  const { libraries } = await surroundings.ofWorkspace();
  const entries = readCatalogue(libraries);
  recordGraph(workspace, entries);
  const roots = new Map(entries.map((entry) => [entry.library ?? entry.test.folder, entry.root]));
  const inputsByPattern = new Map<string, string | undefined>();
  const watchedPaths = new WatchedPaths(workspace, surroundings);
  // A SPARKlib that only the run will find is no fault of the tests, so then not every file selects them.
  const lacksSparklib = libraries.presetName !== undefined && source === undefined;
  const anyInput = `{workspaceRoot}/**/*${lacksSparklib ? '.{ads,adb,gpr,mlw}' : ''}`;
  const projects: Record<string, ProjectConfiguration> = { [ROOT_PROJECT.root]: ROOT_PROJECT };
  for (const entry of entries) {
    const { inputs, patterns } = await watchedPaths.of(entry);
    const fileInputs = fileInputsOf(patterns, workspace.root, inputsByPattern);
    // Without its inputs there is no telling what would mend a test, or which deletion broke it.
    const widened = inputs || !entry.runnable ? fileInputs : [...fileInputs, anyInput];
    projects[entry.root] = projectOf(entry, widened, edgesOf(entry, inputs, libraries, roots));
  }
  return projects;
}
