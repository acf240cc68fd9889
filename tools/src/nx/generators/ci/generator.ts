import { join, relative } from 'node:path';
import { logger, type Tree } from '@nx/devkit';
import { toolsInUse } from '../../../ci/ci-tools.js';
import { UsageError } from '../../../errors.js';
import { workspaceSparklib } from '../../../library/libraries.js';
import { pathInRepository } from '../../../report/repository.js';
import { Run } from '../../../run/run.js';
import { defaultRunOptions } from '../../../suite/run-options.js';
import { loadWorkspace, type Workspace } from '../../../suite/workspace.js';
import type { GeneratorModule } from '../generator-module.js';
import { readJson, setInJson } from '../json-file.js';
import { githubWorkflow } from '../../../ci/github.js';
import { gitlabPipeline } from '../../../ci/gitlab.js';
import { chooseStage } from '../../../ci/gitlab-stage.js';
import { installationOf } from '../../../ci/installation.js';
import { STORE, type Pipeline } from '../../../ci/pipeline.js';

export const description =
  'Writes a CI workflow: affected tests on pull requests, shards, a cache that travels, and an uncached run each night.';

export const properties: GeneratorModule['properties'] = {
  provider: {
    type: 'string',
    enum: ['github', 'gitlab'],
    description: 'The CI service. By default gitlab where there is a .gitlab-ci.yml, else github.',
  },
  shards: { type: 'integer', minimum: 1, maximum: 32, default: 3, description: 'The machines that share a run.' },
  branch: { type: 'string', description: 'The default branch. By default "defaultBase" of nx.json, or main.' },
  cacheServer: { type: 'string', description: 'The URL of a remote cache for Nx, if you have one.' },
  force: { type: 'boolean', default: false, description: 'Replace a workflow that differs from the new one.' },
};

interface Options {
  provider?: keyof typeof PROVIDERS;
  shards: number;
  branch?: string;
  cacheServer?: string;
  force: boolean;
}

const GITLAB_ENTRY = '.gitlab-ci.yml';
const PROVIDERS = {
  github: { file: '.github/workflows/nx-ada.yml', write: githubWorkflow },
  gitlab: { file: '.gitlab/nx-ada.yml', write: gitlabPipeline },
};

const INSTALL_BY_LOCK_FILE = {
  'package-lock.json': 'npm ci',
  'pnpm-lock.yaml': 'corepack pnpm install --frozen-lockfile',
  'yarn.lock': 'corepack yarn install --frozen-lockfile',
};

/** A workflow is YAML, expressions and shell at once, so text that would need quoting in any of them is refused. */
function plain(value: string, what: string): string {
  if (/^[\w./][\w./:@+-]*$/.test(value)) return value;
  throw new UsageError(`${what}: "${value}" cannot go in a workflow. Use only letters, digits and _ . / : @ + -`);
}

function packagesOf(tree: Tree): Pick<Pipeline, 'installPackages' | 'bin'> {
  // Without a package.json, Nx's wrapper script installs Nx and its plugins.
  if (!tree.exists('package.json'))
    return { installPackages: './nx --version', bin: '.nx/installation/node_modules/.bin' };
  const locked = Object.entries(INSTALL_BY_LOCK_FILE).find(([file]) => tree.exists(file));
  return { installPackages: locked?.[1] ?? 'npm install --no-package-lock', bin: 'node_modules/.bin' };
}

/** A test that is skipped for a missing tool must not leave CI green. */
function requireTools(tree: Tree, workspace: Workspace, tools: readonly string[]): void {
  const added = tools.filter((tool) => !workspace.require.includes(tool));
  if (added.length === 0) return;
  for (const tool of added) setInJson(tree, 'workspace.json', ['require', -1], tool);
  logger.info(`workspace.json now requires ${added.join(', ')}: a run fails where one is missing, and does not skip.`);
}

function includeInGitlab(tree: Tree, entry: string): void {
  const { file } = PROVIDERS.gitlab;
  const include = `include:\n  - local: ${file}\n`;
  const before = tree.read(entry, 'utf-8');
  if (before === null) tree.write(entry, include);
  else if (!before.includes(file)) logger.warn(`Nothing runs until you add this to ${GITLAB_ENTRY}:\n${include}`);
}

/** A CI machine has only the repository. */
function warnOfLocalPlugin(tree: Tree): void {
  const { dependencies, devDependencies } = (
    tree.exists('package.json') ? readJson(tree, 'package.json') : {}
  ) as Record<string, Record<string, string | undefined> | undefined>;
  const source = devDependencies?.['nx-ada'] ?? dependencies?.['nx-ada'] ?? '';
  if (/^(git\+file:|file:(\/|\.\.))/.test(source))
    logger.warn(
      `package.json takes nx-ada from ${source}, which CI cannot reach. Install it from a URL or a registry.`,
    );
}

export default async function writeWorkflow(tree: Tree, options: Options): Promise<void> {
  const workspace = loadWorkspace(tree.root);
  const inRepository = pathInRepository(workspace.root);
  const atTop = (path: string): string => join(relative(join('/', inRepository), '/'), path);
  const provider = options.provider ?? (tree.exists(atTop(GITLAB_ENTRY)) ? 'gitlab' : 'github');
  const { planner, entries } = await Run.open(
    workspace,
    { ...defaultRunOptions(), discriminants: ['large'] },
    process.env,
  );
  const inUse = await toolsInUse(planner, entries);
  const tools = [
    ...inUse.needed,
    ...workspace.require,
    ...workspace.launcher.slice(0, 1),
    ...(inUse.hasCrates ? ['alr'] : []),
  ];
  const { unknown, ...installation } = installationOf([...new Set(tools)], inUse);
  const { stage, isGuess } = chooseStage(GITLAB_ENTRY, PROVIDERS.gitlab.file, (file) =>
    tree.read(atTop(file), 'utf-8'),
  );
  const defaultBase = (readJson(tree, 'nx.json') as { defaultBase?: string }).defaultBase?.replace(/^origin\//, '');
  const content = PROVIDERS[provider].write({
    ...installation,
    ...packagesOf(tree),
    stage,
    shards: options.shards,
    branch: plain(options.branch ?? defaultBase ?? 'main', '--branch'),
    prefix: inRepository && `${plain(inRepository, "The workspace's folder")}/`,
    cacheServer: options.cacheServer && plain(options.cacheServer, '--cacheServer'),
    env: { NX_ADA_CACHE_DIR: STORE, ...(workspaceSparklib(workspace) && { NX_ADA_SPARKLIB_SOURCE: 'true' }) },
  });
  const path = atTop(PROVIDERS[provider].file);
  const before = tree.read(path, 'utf-8');
  if (before !== null && before !== content && !options.force)
    throw new UsageError(`${path} exists and differs from the new workflow. Add --force to replace it.`);
  if (before !== content) tree.write(path, content);
  if (provider === 'gitlab') includeInGitlab(tree, atTop(GITLAB_ENTRY));
  if (provider === 'gitlab' && isGuess)
    logger.warn(
      `The jobs are in the stage "${stage}". If what ${GITLAB_ENTRY} includes has no such stage, change it in ${path}.`,
    );
  requireTools(tree, workspace, inUse.needed);
  warnOfLocalPlugin(tree);
  if (unknown.length > 0) logger.warn(`Add the installation of ${unknown.join(', ')} to ${path}.`);
}
