import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { repository } from './support/folders.js';
import { TestWorkspace } from './support/workspace.js';

const PAGES = [
  'README.md',
  ...readdirSync(join(repository, 'docs')).flatMap((name) => (name.endsWith('.md') ? [`docs/${name}`] : [])),
];
const read = (page) => readFileSync(join(repository, page), 'utf8');

/** Commands that take minutes on the whole example. WHOLE_EXAMPLE=1 runs them too, on all of it. */
const SLOW = /^npx nx-ada (mutate( +#.*| tests\/faults.*| libs.*)?$|perf )|--perf-report/;
const whole = process.env.WHOLE_EXAMPLE === '1';

/** Commands that change the machine or need another kind of workspace, with the test that runs them. */
const ELSEWHERE = [
  [/^npm (test|run example)/, 'nx/example.test.js'],
  [/^npm install/, 'nx/install.test.js'],
  [/^npx nx-ada init/, 'nx/init-generator.test.js'],
  [/--library=codec/, 'nx/test-generator.test.js'],
  [/nx-ada:sparklib$|^testsuite\//, 'cli/upstream-commands.test.js'],
  [/nginx|\/var\/cache/, 'nx/shared-cache.test.js'],
];

/** What the text around a command tells the reader to have. */
const PREPARATIONS = [
  [/--durations=times.json/, 'cp out/results.json times.json'],
  [
    /merge shards\/ +#/,
    'for k in 2 3; do npx run-tests --shard=$k/3 --durations=times.json; done; mkdir shards; mv out/shard-* shards',
  ],
  [
    /merge shards\/ --threshold/,
    'for k in 2 3; do npx run-tests --shard=$k/3 --coverage --testlist=coverage.manifest --disc=large; done; rm -r shards/*; mv out/shard-* shards',
  ],
  [/mutate --base=main/, "sed -i 's/if X < 0 then/if 0 > X then/' libs/sample/src/spark-saturating.adb"],
];

const commandsOf = (page) =>
  [...read(page).matchAll(/^```sh\n(.*?)^```/gms)].flatMap(([, block]) => block.split('\n').filter(Boolean));
const commands = [...new Set(PAGES.flatMap(commandsOf))];
const isElsewhere = (command) => ELSEWHERE.some(([pattern]) => pattern.test(command));

describe('the commands of the docs, as written', () => {
  let clone;
  const shell = (line) => clone.start('bash', ['-ec', line], { env: { NODE_V8_COVERAGE: '' } });

  beforeAll(async () => {
    clone = TestWorkspace.example(
      ...(whole ? ['.'] : ['coverage_test/c_strings', 'coverage_test/stack', 'coverage_test/saturating']),
    );
    if (whole) cpSync(join(repository, 'coverage.manifest'), clone.path('coverage.manifest'));
    else
      clone.write({ 'coverage.manifest': 'coverage_test/stack\ncoverage_test/saturating\ncoverage_test/c_strings\n' });
    mkdirSync(clone.path('node_modules/.bin'));
    for (const name of ['nx', 'nx-ada', 'run-tests'])
      symlinkSync(join(repository, 'node_modules/.bin', name), clone.path('node_modules/.bin', name));
    await clone.commit();
    await clone.git('update-ref', 'refs/remotes/origin/main', 'main');
  });

  test.each(commands.filter((command) => !isElsewhere(command) && (whole || !SLOW.test(command))))(
    '%s',
    async (command) => {
      for (const [pattern, preparation] of PREPARATIONS) if (pattern.test(command)) await shell(preparation);
      const { exitCode, all } = await shell(command);
      // The example leaves parts of its library untested on purpose, and these commands say so by failing.
      const isGate = /--threshold|mutate/.test(command) && /threshold|survived/i.test(all);
      expect([isGate ? 0 : exitCode, all]).toEqual([0, all]);
      // The ci generator makes every tool of the suite a requirement, and one preparation edits the library.
      await clone.git('checkout', '-q', 'workspace.json', 'libs');
    },
    whole ? 1_800_000 : undefined,
  );
});

test('each command that is not run here has a test that does', () => {
  for (const [pattern, file] of ELSEWHERE) {
    expect([
      file,
      commands.some((command) => pattern.test(command)),
      existsSync(join(repository, 'tools/test', file)),
    ]).toEqual([file, true, true]);
  }
});

test('every link between pages leads to a file and a heading', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replaceAll(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(repository, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});
