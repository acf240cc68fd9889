import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commandsOf, PAGES, readPage } from './docs/pages.js';
import { codecRepository, exampleClone, scaffolded, sparklibCheckout, WHOLE } from './docs/workspaces.js';
import { repository } from './support/folders.js';

/** Commands that are not run here, and why. */
const LEFT_OUT = [
  [/^nx( affected| run| run-many)$|^nx-ada (case|perf|merge|mutate)$|^run-tests (-o|--durations)$/, 'only names'],
  [/^([A-Z_]+=\d+ )?npm (test|run (build|lint|format|jest))/, 'these build and run this suite'],
  [/^npm run example/, 'nx/example.test.js'],
  [/nx-ada watch/, 'watch/watch.test.js'],
  [/^npm install/, 'nx/install.test.js'],
  [/nginx|\/var\/cache/, 'docs/cache-server.test.js'],
  [/^node tools\/bench\/|^npm run bench/, 'measurements, which need minutes on a quiet machine'],
  [/^nx add |^alr /, "these need nx-ada in a registry, or Alire's index"],
];

/** What stands for the reader's own choice. */
const CHOICES = [
  [/(?<=update-session-test )<test>(\.\.\.)?|<test>(?=:update-session)/, 'library_proof__higher_order_fold'],
  [/<test> <number>/, 'diff 1'],
  [/<test> <n>/, 'property 1'],
  [/<test>|\[test\.\.\.\]/, 'coverage_test/stack'],
  ['<selection> --base=REF', 'expect_test --base=main'],
  ['<folder>', '../installed'],
  ['FILE', '../xunit.xml'],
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
  [/mutate --base=main|^nx affected/, "sed -i 's/if X < 0 then/if 0 > X then/' libs/sample/src/spark-saturating.adb"],
];

/** Where a command is run: in the first of these that matches. */
const PLACES = [
  ['a SPARKlib checkout', /nx-ada:sparklib$|^testsuite\//, sparklibCheckout],
  ['new tests', /case <test>/, scaffolded],
  [
    'a small repository',
    WHOLE ? /=codec|nx-ada[ :]init/ : /=codec|nx-ada[ :](init|mutate|perf)|expect_test/,
    codecRepository,
  ],
  ['the example', /./, exampleClone],
];

const commands = [...new Set(PAGES.flatMap(commandsOf))];
const filledIn = (command) => CHOICES.reduce((line, choice) => line.replace(...choice), command);
const bare = (command) => filledIn(command).replace(/^npx /, '').replace(/ +#.*/, '');
const toRun = commands
  .filter((command) => !LEFT_OUT.some(([pattern]) => pattern.test(command)))
  .filter((command, at, all) => all.findIndex((other) => bare(other) === bare(command)) === at);

describe.each(PLACES)('as written, in %s', (name, _, open) => {
  let workspace;
  beforeAll(async () => {
    workspace = await open();
  });
  const shell = (line) => workspace.start('bash', ['-ec', line], { env: { NODE_V8_COVERAGE: '' } });

  test.each(toRun.filter((command) => PLACES.find(([, pattern]) => pattern.test(command))[0] === name))(
    '%s',
    async (command) => {
      for (const [pattern, preparation] of PREPARATIONS) if (pattern.test(command)) await shell(preparation);
      const { exitCode, all } = await shell(filledIn(command));
      // The libraries are partly untested on purpose, and timings vary. These commands say so by failing.
      const isGate = /--threshold|mutate|nx-ada perf/.test(command) && /threshold|survived|slower/i.test(all);
      expect([isGate && exitCode === 1 ? 0 : exitCode, all]).toEqual([0, all]);
      // Generators add tests, and make every tool of the suite a requirement. One preparation edits the library.
      if (workspace.has('.git')) await shell('git checkout -q . && git clean -qfd tests');
    },
    WHOLE ? 1_800_000 : undefined,
  );
});

test('each reason to leave a command out is still needed, and names files that exist', () => {
  expect(LEFT_OUT.filter(([pattern]) => !commands.some((command) => pattern.test(command)))).toEqual([]);
  const named = [
    ...LEFT_OUT.flatMap(([, reason]) => (reason.endsWith('.js') ? `tools/test/${reason}` : [])),
    ...commands.flatMap((command) => /^node (\S+)/.exec(command)?.[1] ?? []),
  ];
  expect(named.filter((path) => !existsSync(join(repository, path)))).toEqual([]);
});

test('every link between pages leads to a file and a heading', () => {
  const anchorsOf = (page) =>
    [...readPage(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replaceAll(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...readPage(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(repository, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});
