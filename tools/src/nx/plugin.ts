import type {
  CreateDependencies,
  CreateNodes,
  DependencyType,
  PostTasksExecution,
  PreTasksExecution,
} from '@nx/devkit';
import { afterRun } from './hooks/after-run.js';
import { beforeRun } from './hooks/before-run.js';
import { inferProjects } from './graph/head-start.js';
import type { AdaMetadata } from './graph/projects.js';
import { refuseConditionsInTargets } from './graph/target-options.js';

// eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- the enum itself would load all of devkit
const IMPLICIT = 'implicit' as DependencyType.implicit;

export const name = 'nx-ada';

// Tests are found by our own walk. With a glob for test.yaml, Nx would hide linked and ignored tests,
// and deleting one test would affect all the others.
export const createNodes: CreateNodes = [
  'nx.json',
  async (_files, _options, { workspaceRoot }) => [['nx.json', { projects: await inferProjects(workspaceRoot) }]],
];
export const createNodesV2 = createNodes;

export const createDependencies: CreateDependencies = (_options, { projects }) => {
  refuseConditionsInTargets(projects);
  const names = new Map(Object.entries(projects).map(([project, { root }]) => [root, project]));
  return Object.entries(projects).flatMap(([source, { metadata }]) =>
    ((metadata?.ada as AdaMetadata | undefined)?.uses ?? []).flatMap((root) => {
      const target = names.get(root);
      return target === undefined ? [] : [{ source, target, type: IMPLICIT }];
    }),
  );
};

export const preTasksExecution: PreTasksExecution = (_options, context) => beforeRun(context);
export const postTasksExecution: PostTasksExecution = (_options, context) => afterRun(context);
