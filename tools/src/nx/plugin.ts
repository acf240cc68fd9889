import type { CreateDependencies, CreateNodes, PostTasksExecution, PreTasksExecution } from '@nx/devkit';
import { dependenciesOf } from './graph/dependencies.js';
import { inferProjects } from './graph/projects.js';
import { afterRun } from './hooks/after-run.js';
import { beforeRun } from './hooks/before-run.js';
import { clearingReports } from './hooks/earlier-reports.js';

export const name = 'nx-ada';

// Tests are found by our own walk. With a glob for test.yaml, Nx would hide linked and ignored tests,
// and deleting one test would affect all the others.
export const createNodes: CreateNodes = [
  'nx.json',
  async (_files, _options, { workspaceRoot: root }) => [
    ['nx.json', { projects: await clearingReports(root, () => inferProjects(root)) }],
  ],
];
export const createNodesV2 = createNodes;

export const createDependencies: CreateDependencies = (_options, { projects, workspaceRoot }) =>
  clearingReports(workspaceRoot, () => dependenciesOf(projects));

export const preTasksExecution: PreTasksExecution = (_options, context) => beforeRun(context);
export const postTasksExecution: PostTasksExecution = (_options, context) => afterRun(context);
