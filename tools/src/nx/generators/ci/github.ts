import { DURATIONS, ENSURE_DURATIONS, indented, RUN_TESTS, STORE, variableLines, type Pipeline } from './pipeline.js';

const expression = (text: string): string => `\${{ ${text} }}`;

const IS_PULL_REQUEST = "github.event_name == 'pull_request'";
const IS_NIGHTLY = "github.event_name == 'schedule'";
const THIS_RUN = `${expression('github.run_id')}-${expression('github.run_attempt')}`;

/** A key is never overwritten, so each run saves under a new one, and the newest with the prefix is restored. */
function cacheStep(action: 'restore' | 'save', path: string, prefix: string, condition?: string): string {
  return indented(2, [
    `- uses: actions/cache/${action}@v5`,
    condition && `if: ${condition}`,
    'with:',
    `  path: ${path}`,
    `  key: ${prefix}-${THIS_RUN}`,
    action === 'restore' && `  restore-keys: ${prefix}-`,
  ]);
}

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
  const setUp = `- uses: actions/checkout@v5
  with:
    fetch-depth: 2
    persist-credentials: false
- uses: actions/setup-node@v5
  with:
    node-version: 22
    package-manager-cache: false
- run: ${installPackages}`;
  const environment = `# The repository's NX_CACHE_TOKEN may only read. That of the nx-cache environment may write.
environment: ${expression("github.event_name == 'push' && 'nx-cache' || ''")}`;
  const server = [
    '# A pull request from a fork gets no secret, and a server that refuses the token would stop the run.',
    `NX_SELF_HOSTED_REMOTE_CACHE_SERVER: ${expression(`secrets.NX_CACHE_TOKEN && '${cacheServer ?? ''}' || ''`)}`,
    `NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN: ${expression('secrets.NX_CACHE_TOKEN')}`,
  ];
  return `# A pull request runs the tests that it affects, a push runs all, and the night runs all with no cache.
# Make "report" a required check: it fails when a test fails or a shard is missing.
name: nx-ada

on:
  pull_request:
  push:
    branches: ['${branch}']
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:

permissions:
  contents: read

env:
  ${indented(2, variableLines(env))}

jobs:
  # Every shard must split the tests by the same durations, so they are fetched once.
  plan:
    runs-on: ubuntu-24.04
    steps:
      ${indented(6, [cacheStep('restore', DURATIONS, 'nx-ada-durations')])}
      - run: |
          ${ENSURE_DURATIONS}
      ${indented(6, [uploadStep('nx-ada-durations', DURATIONS)])}

  test:
    needs: plan
    ${indented(4, ['runs-on: ubuntu-24.04', inWorkspace, cacheServer && environment])}
    strategy:
      fail-fast: false
      matrix:
        shard: [${indexes.join(', ')}]
    steps:
      ${indented(6, [setUp])}
      - name: Install the Ada tools
        run: |
          ${indented(10, [...installTools('sudo '), toolFolder && `echo "${toolFolder}" >> "$GITHUB_PATH"`])}
      - uses: actions/download-artifact@v7
        with:
          name: nx-ada-durations
      # A test may have been in any shard last time, so all their folders are restored into one.
      ${indented(
        6,
        indexes.map((index) => cacheStep('restore', prefix + STORE, `nx-ada-store-${index}`, cached)),
      )}
      - name: Run the tests
        env:
          # A pull request is checked out as a merge, whose first parent is the target branch.
          AFFECTED: ${expression(`${IS_PULL_REQUEST} && 'yes' || ''`)}
          ${indented(10, [`UNCACHED: ${expression(`${IS_NIGHTLY} && 'yes' || ''`)}`, ...(cacheServer ? server : [])])}
        run: >-
          ${bin}/${RUN_TESTS}
          --shard=${shard}/${shards} --durations="$GITHUB_WORKSPACE/${DURATIONS}"
          \${AFFECTED:+--affected --base=HEAD^1} \${UNCACHED:+--skip-nx-cache}
      ${indented(6, [
        cacheStep('save', prefix + STORE, `nx-ada-store-${shard}`, `always() && ${cached}`),
        uploadStep(`nx-ada-shard-${shard}`, `${prefix}out/shard-*`),
      ])}

  report:
    needs: test
    if: always()
    ${indented(4, ['runs-on: ubuntu-24.04', inWorkspace])}
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      ${indented(6, [setUp])}
      - uses: actions/download-artifact@v7
        with:
          pattern: nx-ada-shard-*
          path: ${expression('runner.temp')}/shards
      - name: Merge the shards
        run: ${bin}/nx-ada merge "$RUNNER_TEMP/shards"
      ${indented(6, [uploadStep('nx-ada-report', `${prefix}out`)])}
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
