import { readdirSync } from 'node:fs';
import { main } from '../support/ada.js';
import { each, TestWorkspace } from '../support/workspace.js';

const exec = (name, source) => ({ [`tests/${name}/test.yaml`]: 'driver: exec', [`tests/${name}/test.adb`]: source });
const listed = (workspace) => JSON.parse(workspace.read('list.json')).map((test) => test.test_name);

describe('three shards', () => {
  const workspace = new TestWorkspace({
    ...exec('long', main('null;')),
    ...exec('short', main('null;')),
    ...exec('wrong', main('pragma Assert (False);')),
    'tests/large/test.yaml': 'driver: exec\nlarge: true',
    'tests/unproved/test.yaml': 'driver: exec',
    'tests/unproved/test.opt': 'colibri REQUIRED',
    'times.json': JSON.stringify({
      tests: Object.entries({ long: 9, short: 4, wrong: 4, large: 99, unproved: 10 }).map(([name, seconds]) => ({
        name,
        seconds,
      })),
    }),
  });
  const shard = (index) =>
    workspace.command('run-tests', [`--shard=${index}/3`, '--durations=times.json', '-o', `out/${index}`]);
  const merge = (...paths) => workspace.command('nx-ada', ['merge', '-o', 'out/merged', ...paths]);
  const statuses = [];
  beforeAll(async () => {
    for (const index of [1, 2, 3]) statuses.push((await shard(index)).exitCode);
  });

  test('run every test once, balanced by the durations; one with only skips does not fail', () => {
    const names = [1, 2, 3].map((index) => Object.keys(workspace.results(`out/${index}/results.json`)));
    expect(names).toEqual([['unproved'], ['long'], ['large', 'short', 'wrong']]);
    expect(statuses).toEqual([0, 0, 1]);
  });

  test("merge into an unsharded run's results", async () => {
    expect(await merge()).toMatchObject({ exitCode: 1, stderr: '', stdout: expect.stringMatching(/FAIL +wrong/) });
    expect((await workspace.command('run-tests', ['--skip-nx-cache'])).exitCode).toBe(1);
    const untimed = (path) => Object.values(workspace.results(path)).map((test) => ({ ...test, seconds: 0 }));
    expect(untimed('out/merged/results.json')).toEqual(untimed('out/results.json'));
    expect(each(workspace.results(), 'status')).toMatchObject({ long: 'PASS', wrong: 'FAIL', unproved: 'SKIP' });
  });

  test('fail to merge without one of them, though no test failed', async () => {
    const ending = await merge('out/1', 'out/2/shard-2-of-3.json');
    expect(ending).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Shard 3/3 is missing') });
    expect(workspace.read('out/merged/junit.xml')).toContain('Shard 3/3 is missing');
  });

  test('fail to merge when the sources changed between them', async () => {
    workspace.write(exec('wrong', main('null;')));
    expect((await shard(3)).exitCode).toBe(0);
    expect(await merge()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('they differ on wrong') });
  });

  test('leave nothing of an earlier run when one dies', async () => {
    workspace.write({ 'nx.json': '{' });
    expect((await shard(2)).exitCode).toBe(2);
    expect(readdirSync(workspace.path('out/2')).sort()).toEqual(['.nx-ada-statuses.json', 'new']);
  });
});

test('options that cannot be met are refused', async () => {
  const workspace = new TestWorkspace(exec('t', main('null;')));
  const refusals = {
    '--shard=4/3': 'K from 1 to N',
    '--shard=1/2 --durations=out/results.json': 'this run replaces',
    '--base=main': 'without --affected',
  };
  for (const [args, message] of Object.entries(refusals)) {
    expect(await workspace.command('run-tests', args.split(' '))).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
  }
});

test('--affected selects the tests that reach a change, and never takes an unknown base for no change', async () => {
  const unit = (name) => ({ [`lib/${name}.ads`]: `package ${name} is X : Integer := 1; end ${name};` });
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': 'project Lib is end Lib;',
      ...unit('a'),
      ...unit('b'),
      ...exec('uses_a', main('null;', ['A'])),
      ...exec('uses_b', main('null;', ['B'])),
    },
    { libraries: { lib: { project: 'lib/lib.gpr' } } },
  );
  await workspace.commit();
  const affected = (...args) => workspace.command('run-tests', ['--affected', ...args]);
  expect(await affected('--shard=1/1')).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('0 of 2 tests') });
  expect((await workspace.command('nx-ada', ['merge'])).exitCode).toBe(0);

  workspace.edit('lib/a.ads', '1', '2');
  await workspace.commit();
  await affected('--base=HEAD^1', '--with-libraries', '--list-json=list.json');
  expect(listed(workspace)).toEqual(['uses_a', 'lib']);
  expect(await affected('--base=nowhere')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('nowhere') });
});

test('the coverage of shards is merged, and is not reported with a shard missing', async () => {
  const calls = (value) => main(`pragma Assert (Sign (${value}) = ${value});`).replace(/^/, 'with Sign;\n');
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': 'project Lib is end Lib;',
      'lib/sign.adb': `function Sign (X : Integer) return Integer is
        begin
           if X < 0 then
              return -1;
           elsif X > 0 then
              return 1;
           end if;
           return 0;
        end Sign;\n`,
      ...exec('negative', calls(-1)),
      ...exec('positive', calls(1)),
    },
    { libraries: { lib: { project: 'lib/lib.gpr' } } },
  );
  workspace.env.NX_ADA_COVERAGE_BACKEND = 'gcov';
  const shard = async (index) =>
    expect(await workspace.command('run-tests', ['--coverage', `--shard=${index}/2`])).toMatchObject({ exitCode: 0 });
  await shard(1);
  expect((await workspace.command('nx-ada', ['merge'])).exitCode).toBe(1);
  expect(workspace.has('sparklib-report')).toBe(false);
  await shard(2);
  const ending = await workspace.command('nx-ada', ['merge', '--threshold=99']);
  expect(ending).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/^ERROR.*99/) });
  expect(workspace.read('sparklib-report/lcov.info')).toMatch(/DA:4,1\n[^]*DA:6,1\n[^]*DA:8,0\n/);
});
