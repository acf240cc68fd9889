import { stringify } from 'yaml';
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

const items = (lines: readonly (string | false | undefined)[]): string[] =>
  lines.flatMap((line) => (line ? [stringify([line], { lineWidth: 0 }).trimEnd()] : []));

export function gitlabPipeline(pipeline: Pipeline): string {
  const { shards, branch, prefix, cacheServer, env, installTools, toolFolder, installPackages, bin } = pipeline;
  const { image, toolchainKey, stage } = pipeline;
  const enter = prefix && `cd ${prefix}`;
  const cache = (name: string, path: string, policy: 'pull' | 'push'): string =>
    indented(2, [
      `- key: nx-ada-${name}-$CI_COMMIT_REF_SLUG`,
      `paths: [${path}]`,
      `policy: ${policy}`,
      policy === 'pull' ? `fallback_keys: [nx-ada-${name}-$CI_DEFAULT_BRANCH]` : 'when: always',
    ]);
  const server = `# Make NX_CACHE_WRITE_TOKEN a protected variable, so that merge requests can only read.
- export NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN="\${NX_CACHE_WRITE_TOKEN:-\${NX_CACHE_READ_TOKEN:-}}"
- export NX_SELF_HOSTED_REMOTE_CACHE_SERVER="\${NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN:+${cacheServer ?? ''}}"`;
  return `# A merge request runs the tests that it affects, a push runs all, and a scheduled pipeline runs all with no cache.
# Add the nightly schedule under Build > Pipeline schedules.

.nx-ada:
  stage: ${JSON.stringify(stage)}
  image: ${image}
  # The project's default scripts, services and caches are meant for its own jobs.
  inherit:
    default: [interruptible, retry, tags, timeout]
  variables:
    GIT_DEPTH: '0'
    GIT_SUBMODULE_STRATEGY: recursive
    # The store passes through an artifact, and a server takes 100 MB of those by default.
    NX_ADA_CACHE_MIB: '80'
    ${indented(4, variableLines(env))}
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "schedule"
    - if: $CI_COMMIT_BRANCH == "${branch}"

# Every shard must split the tests by the same durations, so they are fetched once.
nx-ada-plan:
  extends: .nx-ada
  needs: []
  cache:
    ${indented(4, [cache('durations', prefix + DURATIONS, 'pull')])}
  script:
    ${indented(4, items([enter, ENSURE_DURATIONS]))}
  artifacts:
    paths: [${prefix}${DURATIONS}]
    expire_in: 1 week

nx-ada-test:
  extends: .nx-ada
  ${indented(2, ['needs: [nx-ada-plan]', shards > 1 && `parallel: ${shards}`])}
  cache:
    ${indented(4, [cache('store', prefix + STORE, 'pull')])}
    - key: ${toolchainKey}
      paths: [${prefix}${TOOLCHAIN}]
      when: always
  script:
    ${indented(4, [
      ...items([enter, ...installTools, toolFolder && `export PATH="${toolFolder}:$PATH"`, installPackages]),
      cacheServer && server,
    ])}
    - ${hideDurations('.')}
    - if [ "$CI_PIPELINE_SOURCE" = schedule ]; then UNCACHED=yes; fi
    - >-
      ${bin}/${RUN_TESTS}
      --shard="\${CI_NODE_INDEX:-1}/\${CI_NODE_TOTAL:-1}"
      \${CI_MERGE_REQUEST_DIFF_BASE_SHA:+--affected --base=$CI_MERGE_REQUEST_DIFF_BASE_SHA} \${UNCACHED:+--skip-nx-cache}
  artifacts:
    when: always
    paths: [${prefix}out/shard-*, ${prefix}${STORE}]
    expire_in: 1 day

# Fails when a test failed or a shard is missing. The shards' stores arrive here as one folder, which is trimmed and saved.
nx-ada-report:
  extends: .nx-ada
  needs: [nx-ada-plan, nx-ada-test]
  when: always
  cache:
    ${indented(4, [cache('store', prefix + STORE, 'push'), cache('durations', prefix + DURATIONS, 'push')])}
  script:
    ${indented(4, items([enter, installPackages]))}
    - ${bin}/nx-ada merge
    - if [ -z "\${CI_MERGE_REQUEST_IID:-}" ]; then cp out/results.json ${DURATIONS}; fi
  artifacts:
    when: always
    paths: [${['report.html', 'results.json', 'unproved.sarif'].map((name) => `${prefix}out/${name}`).join(', ')}]
    reports:
      junit: ${prefix}out/junit.xml
`;
}
