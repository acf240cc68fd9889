import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { ProjectGraph, TaskGraph } from '@nx/devkit';
import { readIfPresent } from '../../files/read.js';
import { isReadOnly, stateFolderOf } from '../../suite/state-folder.js';

// Loading all of @nx/devkit costs a quarter of a second, so single modules are taken from the Nx that it uses.
const requireFromDevkit = createRequire(createRequire(import.meta.url).resolve('@nx/devkit/package.json'));

/** Nx is asked only where something may move its cache, as that module opens its database and takes 40 ms to load. */
function cacheFolderOf(workspaceRoot: string): string {
  const settings = readIfPresent(join(workspaceRoot, 'nx.json'))?.toString() ?? '';
  if (!process.env.NX_CACHE_DIRECTORY && !/cacheDirectory|"extends"/.test(settings))
    return join(workspaceRoot, '.nx/cache');
  const { cacheDirectoryForWorkspace } = requireFromDevkit('nx/src/utils/cache-directory') as {
    cacheDirectoryForWorkspace: (root: string) => string;
  };
  return cacheDirectoryForWorkspace(workspaceRoot);
}

/** A place for our store in Nx's cache folder. */
export function storeFolderIn(workspaceRoot: string): string {
  // A checkout that cannot be written has no such folder.
  if (isReadOnly(workspaceRoot) && !process.env.NX_CACHE_DIRECTORY) return join(stateFolderOf(workspaceRoot), 'store');
  // `nx reset` removes only the names that Nx itself uses there.
  return join(cacheFolderOf(workspaceRoot), 'terminalOutputs/nx-ada');
}

/** Adds the workspace's `.env` files to the environment as `nx` does, so that our own commands see the same. */
export function loadNxVariables(workspaceRoot: string): void {
  const { loadRootEnvFiles } = requireFromDevkit('nx/src/utils/dotenv') as { loadRootEnvFiles: (root: string) => void };
  loadRootEnvFiles(workspaceRoot);
}

/** The variables that those files set. Only to these can a target's own `.env` file give another value. */
export function namesInEnvFiles(workspaceRoot: string): Set<string> {
  const texts = ['.local.env', '.env.local', '.env'].map((name) => readIfPresent(join(workspaceRoot, name)) ?? '');
  return new Set(texts.join('\n').match(/(?<=^\s*(?:export\s+)?)[\w.-]+(?=\s*[=:])/gm));
}

/** The graph that Nx has just built. */
function projectGraph(): ProjectGraph {
  const { readCachedProjectGraph } = requireFromDevkit('nx/src/project-graph/project-graph') as {
    readCachedProjectGraph: () => ProjectGraph;
  };
  return readCachedProjectGraph();
}

/** The roots of the projects that patterns such as those of `--exclude` mean. */
export function projectRootsMatching(patterns: string[]): string[] {
  if (patterns.length === 0) return [];
  const { findMatchingProjects } = requireFromDevkit('nx/src/utils/find-matching-projects') as {
    findMatchingProjects: (patterns: string[], nodes: ProjectGraph['nodes']) => string[];
  };
  const { nodes } = projectGraph();
  return findMatchingProjects(patterns, nodes).flatMap((name) => nodes[name]?.data.root ?? []);
}

/** The roots of the tests that other plugins' tasks of these targets wait for, each with one such target. */
export function awaitedRoots(targets: readonly string[], excludedRoots: ReadonlySet<string>): Map<string, string> {
  const graph = projectGraph();
  const isOurs = (project: string, target: string): boolean =>
    graph.nodes[project]?.data.targets?.[target]?.executor?.startsWith('nx-ada:') ?? false;
  const awaited = new Map<string, string>();
  for (const target of targets) {
    const projects = Object.values(graph.nodes)
      .filter(({ name, data }) => data.targets?.[target] && !isOurs(name, target) && !excludedRoots.has(data.root))
      .map(({ name }) => name);
    if (projects.length === 0) continue;
    const { createTaskGraph } = requireFromDevkit('nx/src/tasks-runner/create-task-graph') as {
      createTaskGraph: (...args: [ProjectGraph, object, string[], string[], undefined, object]) => TaskGraph;
    };
    for (const task of Object.values(createTaskGraph(graph, {}, projects, [target], undefined, {}).tasks))
      if (isOurs(task.target.project, task.target.target)) awaited.set(task.projectRoot ?? '', target);
  }
  return awaited;
}

/** The `nx` command of a workspace, as a script for Node. */
export function nxScriptFor(workspaceRoot: string): string {
  const paths = [workspaceRoot, join(workspaceRoot, '.nx/installation')];
  try {
    return requireFromDevkit.resolve('nx/bin/nx.js', { paths });
  } catch {
    return requireFromDevkit.resolve('nx/bin/nx.js');
  }
}
