import {
  DURATIONS,
  ENSURE_DURATIONS,
  hideDurations,
  indented,
  RUN_TESTS,
  STORE,
  TOOLCHAIN,
  variableLines,
  type Pipeline,
} from './pipeline.js';

const expression = (text: string): string => `\${{ ${text} }}`;

const SHARDS = '.nx/ada/shards';
const IS_PULL_REQUEST = "github.event_name == 'pull_request'";
const IS_NIGHTLY = "github.event_name == 'schedule'";
const RUN = expression('github.run_id');

/** A key is never overwritten, so each run saves under a new one, and the newest with the prefix is restored. */
function cacheStep(action: 'restore' | 'save', path: string, prefix: string, condition?: string): string {
  return indented(2, [
    `- uses: actions/cache/${action}@v5`,
    condition && `if: ${condition}`,
    'with:',
    `  path: ${path}`,
    `  key: ${prefix.endsWith(RUN) ? prefix : `${prefix}-${RUN}`}-${expression('github.run_attempt')}`,
    action === 'restore' && `  restore-keys: ${prefix}-`,
  ]);
}

/** Carries a shard's store to the last job, with the times by which the store is trimmed. An artifact would lose those. */
const partOf = (shard: string | number): string => `nx-ada-part-${shard}-${RUN}`;

function uploadStep(name: string, path: string): string {
  return indented(2, [
    '- uses: actions/upload-artifact@v6',
    'if: always()',
    'with:',
    `  name: ${name}`,
    `  path: ${path}`,
    '  overwrite: true',
  ]);
}

export function githubWorkflow(pipeline: Pipeline): string {
  const { shards, branch, prefix, cacheServer, env, installTools, toolFolder, installPackages, bin } = pipeline;
  const indexes = Array.from({ length: shards }, (_, index) => index + 1);
  const shard = expression('matrix.shard');
  const cached = "github.event_name != 'schedule'";
  const inWorkspace = prefix && `defaults:\n  run:\n    working-directory: ${prefix}`;
  // A cache that one system saved may be a miss on another, so all jobs have the same.
  const machine = `runs-on: ubuntu-latest\ncontainer: ${pipeline.image}`;
  const setUp = `- uses: actions/checkout@v5
  with:
    fetch-depth: 2
    submodules: recursive
    persist-credentials: false
# The checkout belongs to a user from outside the container.
- run: git config --global --add safe.directory '*'
- run: ${installPackages}`;
  const environment = `# The repository's NX_CACHE_TOKEN may only read. That of the nx-cache environment may write.
environment: ${expression("github.event_name == 'push' && 'nx-cache' || ''")}`;
  const server = [
    '# A pull request from a fork gets no secret, and a server that refuses the token would stop the run.',
    `NX_SELF_HOSTED_REMOTE_CACHE_SERVER: ${expression(`secrets.NX_CACHE_TOKEN && '${cacheServer ?? ''}' || ''`)}`,
    `NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN: ${expression('secrets.NX_CACHE_TOKEN')}`,
  ];
  return `# A pull request runs the tests that it affects, a merge queue or a push runs all, and the night runs all with no cache.
# Make "report" a required check: it fails when a test fails or a shard is missing.
name: nx-ada

on:
  pull_request:
  merge_group:
  push:
    branches: ['${branch}']
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:

permissions:
  contents: read

env:
  # A run saves the store once for each shard and once merged, and a repository has 10 GB for all its caches.
  NX_ADA_CACHE_MIB: '${Math.min(512, Math.floor(2048 / (shards + 1)))}'
  ${indented(2, variableLines(env))}

jobs:
  # Every shard must split the tests by the same durations, so they are fetched once.
  plan:
    ${indented(4, [machine])}
    steps:
      ${indented(6, [cacheStep('restore', DURATIONS, 'nx-ada-durations')])}
      - run: |
          ${ENSURE_DURATIONS}
      ${indented(6, [uploadStep('nx-ada-durations', DURATIONS)])}

  test:
    needs: plan
    ${indented(4, [machine, inWorkspace, cacheServer && environment])}
    strategy:
      fail-fast: false
      matrix:
        shard: [${indexes.join(', ')}]
    steps:
      ${indented(6, [setUp])}
      - uses: actions/cache@v5
        with:
          path: ${prefix}${TOOLCHAIN}
          key: ${pipeline.toolchainKey}
      - name: Install the Ada tools
        run: |
          ${indented(10, [...installTools, toolFolder && `echo "${toolFolder}" >> "$GITHUB_PATH"`])}
      - uses: actions/download-artifact@v7
        with:
          name: nx-ada-durations
      - name: Put the durations away
        run: ${hideDurations('$GITHUB_WORKSPACE')}
      ${indented(6, [cacheStep('restore', prefix + STORE, 'nx-ada-store', cached)])}
      - name: Run the tests
        env:
          # A pull request is checked out as a merge, whose first parent is the target branch.
          AFFECTED: ${expression(`${IS_PULL_REQUEST} && 'yes' || ''`)}
          ${indented(10, [`UNCACHED: ${expression(`${IS_NIGHTLY} && 'yes' || ''`)}`, ...(cacheServer ? server : [])])}
        run: >-
          ${bin}/${RUN_TESTS}
          --shard=${shard}/${shards}
          \${AFFECTED:+--affected --base=HEAD^1} \${UNCACHED:+--skip-nx-cache}
      ${indented(6, [
        cacheStep('save', prefix + STORE, partOf(shard), `always() && ${cached}`),
        uploadStep(`nx-ada-shard-${shard}`, `${prefix}out/shard-*`),
      ])}

  report:
    needs: test
    if: always()
    ${indented(4, [machine, inWorkspace])}
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      ${indented(6, [setUp])}
      - uses: actions/download-artifact@v7
        with:
          pattern: nx-ada-shard-*
          path: ${prefix}${SHARDS}
      # A test may be in any shard next time, so their stores become one.
      ${indented(
        6,
        indexes.map((index) => cacheStep('restore', prefix + STORE, partOf(index), cached)),
      )}
      - name: Merge the shards
        run: ${bin}/nx-ada merge ${SHARDS}
      ${indented(6, [cacheStep('save', prefix + STORE, 'nx-ada-store', `always() && ${cached}`), uploadStep('nx-ada-report', `${prefix}out`)])}
      - name: Show unproved checks in the code
        if: always()
        # Code scanning is not available in every repository.
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${prefix}out/unproved.sarif
          category: nx-ada
      - name: Keep the durations of a full run
        if: github.event_name != 'pull_request'
        run: cp out/results.json "$GITHUB_WORKSPACE/${DURATIONS}"
      ${indented(6, [cacheStep('save', DURATIONS, 'nx-ada-durations', "github.event_name != 'pull_request'")])}
`;
}
