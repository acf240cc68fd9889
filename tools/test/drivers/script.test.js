import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { gpr, program } from '../support/projects.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

const script = (name, source, yaml = '', more = {}) => ({
  [`tests/${name}/test.yaml`]: `driver: script\ncommand: [sh, check.sh]\n${yaml}`,
  [`tests/${name}/check.sh`]: source,
  ...Object.fromEntries(Object.entries(more).map(([path, content]) => [`tests/${name}/${path}`, content])),
});

const outcomes = (results) =>
  Object.fromEntries(Object.entries(results).map(([name, { status, message }]) => [name, `${status} ${message}`]));

test('the status is held to what the test expects, and a crash or a missing command never passes for one', async () => {
  const workspace = new TestWorkspace({
    ...script('three', 'exit 3', 'status: 3'),
    ...script('other', 'exit 4', 'status: 3'),
    ...script('any', 'exit 4', 'status: nonzero'),
    ...script('zero', 'exit 0', 'status: nonzero'),
    ...script('crash', 'kill -SEGV $$', 'status: nonzero'),
    ...script('inner', "sh -c 'kill -SEGV $$'; exit", 'status: nonzero'),
    ...script('lost', 'no-such-tool', 'status: nonzero\noutput: ignore'),
    ...script('shown', 'printf no; exit 2', 'status: compare', { 'test.out': 'no\n[exit status 2]\n' }),
    ...script('wrong', 'exit 0', 'status: 256'),
    'tests/module/test.yaml': 'driver: script\ncommand: [python3, -c, import no_such_module]',
    'tests/absent/test.yaml': 'driver: script\ncommand: [no-such-tool]',
    'tests/unnamed/test.yaml': '# yaml-language-server: $schema=../../node_modules/nx-ada/dist/schemas/test.json',
    'tests/empty/test.yaml': 'driver: script\ncommand: []',
    'tests/plain/test.yaml': 'driver: script\ncommand: [./test.yaml]',
    ...script('lacking', 'false', '', { 'test.opt': 'no_such.gpr REQUIRED needs it' }),
    ...script('idle', 'true', 'scenario: {A: b}'),
  });
  expect(outcomes(await workspace.run())).toEqual({
    three: 'PASS ',
    other: 'FAIL exit status 4, where 3 was expected',
    any: 'PASS ',
    zero: 'FAIL exit status 0, where another was expected',
    crash: 'FAIL crashed, with SIGSEGV',
    inner: 'FAIL a command crashed, with SIGSEGV',
    lost: expect.stringMatching(/^ERROR The script did not find a command: .*no-such-tool/),
    shown: 'PASS ',
    wrong: expect.stringMatching(/^ERROR .*test.yaml:3: status: expected a .*255.*but found "256"/),
    module: expect.stringMatching(/^ERROR .*No module named 'no_such_module'/),
    absent: expect.stringMatching(/^ERROR no-such-tool could not be started/),
    unnamed: expect.stringMatching(/^ERROR .*no driver is named/),
    empty: expect.stringMatching(/^ERROR .*command: expected a program/),
    plain: expect.stringMatching(/^ERROR .*is not executable/),
    lacking: 'SKIP needs it',
    idle: expect.stringMatching(/^ERROR .*test.yaml:3: scenario: it applies to "programs"/),
  });
});

test('output is ignored or masked only on request, and no baseline is passed over in silence', async () => {
  const timed = { 'test.out': 'took 0.25 s\nok\n' };
  const mask = "mask: ['[0-9]+\\.[0-9]+']";
  const workspace = new TestWorkspace({
    ...script('ignored', 'echo $$', 'output: ignore'),
    ...script('failing', 'exit 1', 'output: ignore'),
    ...script('beside', 'true', 'output: ignore', timed),
    ...script('needless', 'true', `output: ignore\n${mask}`),
    ...script('masked', 'echo took 11.5 s; echo ok', mask, timed),
    ...script('differs', 'echo took 11.5 s; echo bad', mask, timed),
    ...script('broken', 'true', "mask: ['(']"),
    ...script('second', 'echo a', 'expected: a.txt', { ...timed, 'a.txt': 'a\n' }),
  });
  const results = await workspace.run();
  expect(outcomes(results)).toEqual({
    ignored: 'PASS ',
    failing: 'FAIL non-zero status code',
    beside: expect.stringMatching(/^ERROR tests\/beside\/test.out would not be compared/),
    needless: expect.stringMatching(/^ERROR .*test.yaml:4: mask: it has no effect/),
    masked: 'PASS ',
    differs: 'FAIL unexpected output',
    broken: expect.stringMatching(/^ERROR .*mask.0: expected a regular expression/),
    second: 'PASS ',
  });
  expect(results.differs.diff).toContain(' took <masked> s\n-ok\n+bad');
  expect(results.second.notes).toEqual([expect.stringContaining('test.out is not compared')]);
});

test('output is compared as bytes, and accept writes them to the file that was compared', async () => {
  const workspace = new TestWorkspace({
    ...script('latin', "printf '21 \\260C\\n'", '', { 'test.out': '21 °C\n' }),
    ...script('marked', "printf '\\357\\273\\277a\\n'", '', { 'test.out': 'a\n' }),
    ...script('saved', 'echo a', '', { 'test.out': '\ufeffa\r\n' }),
    ...script('wide', 'echo a'),
    ...script('golden', 'echo new', 'data: [../../golden]\nexpected: golden/a.txt'),
    'golden/a.txt': 'old\n',
  });
  writeFileSync(workspace.path('tests/wide/test.out'), '\ufeffa\n', 'utf16le');
  const first = await workspace.run();
  expect(each(first, 'status')).toEqual({
    latin: 'FAIL',
    marked: 'FAIL',
    saved: 'PASS',
    wide: 'ERROR',
    golden: 'FAIL',
  });
  expect(first.latin.diff).toContain('-21 °C\n+21 \\xb0C');
  expect(first.marked.diff).toContain('+<byte order mark>a');
  expect((await workspace.command('nx-ada', ['accept'])).all).toContain('golden: wrote ../../golden/a.txt');
  expect(readFileSync(workspace.path('tests/latin/test.out'), 'latin1')).toBe('21 \xb0C\n');
  expect(workspace.read('golden/a.txt')).toBe('new\n');
  expect(each(await workspace.run(), 'status')).toMatchObject({ latin: 'PASS', marked: 'PASS', golden: 'PASS' });
});

test('each case is a test with its own files, baseline and key', async () => {
  const cases = (name, yaml) => ({ [`tests/${name}/test.yaml`]: `driver: script\n${yaml}` });
  const workspace = new TestWorkspace({
    ...cases('folders', 'command: [cat, input, test.yaml]\ncases: ../../suite/**/input'),
    'suite/a/input': 'a\n',
    'suite/a/test.yaml': 'driver: theirs\n',
    'suite/a/test.out': 'a\ndriver: theirs\n',
    'suite/deep/b/input': 'b\n',
    'suite/deep/b/test.yaml': '',
    ...cases('files', "command: [tr, a-z, A-Z]\nstdin: '{case}.in'\ncases: inputs/*.in"),
    'tests/files/inputs/x.in': 'x\n',
    'tests/files/inputs/x.out': 'X\n',
    'tests/files/inputs/y.in': 'y\n',
    ...cases('none', 'command: ["true"]\ncases: inputs/*.in'),
    ...cases('shared', 'command: ["true"]\ncases: ../../suite/*/input'),
    'tests/shared/test.out': '',
  });
  expect(outcomes(await workspace.run({ rewrite: true }))).toEqual({
    folders__a: 'PASS ',
    folders__deep__b: expect.stringContaining('baseline updated'),
    files__x: 'PASS ',
    files__y: expect.stringContaining('baseline updated'),
    none: expect.stringMatching(/^ERROR .*test.yaml:3: cases: no file matches/),
    shared__a: expect.stringMatching(/^ERROR .*each case has its own baseline/),
  });
  expect([workspace.read('suite/deep/b/test.out'), workspace.read('tests/files/inputs/y.out')]).toEqual(['b\n', 'Y\n']);
  const only = ['folders__a', 'folders__deep__b', 'files__x', 'files__y'];
  await workspace.run({ only });
  workspace.write({ 'tests/files/inputs/y.in': 'z\n', 'suite/a/input': 'c\n' });
  expect(ranAfresh(await workspace.run({ only }))).toEqual(['files__y', 'folders__a']);
});

test("the workspace's programs are on PATH and where their project puts them, and are in the key", async () => {
  const programs = 'programs: [{project: ../../app/app.gpr}]';
  const workspace = new TestWorkspace({
    'app/app.gpr': gpr('App', 'for Main use ("one.adb", "two.adb"); for Object_Dir use "obj"; for Exec_Dir use "bin";'),
    'app/one.adb': program('One', 'Put_Line ("1");'),
    'app/two.adb': program('Two', 'Put_Line ("2");'),
    'tests/both/test.yaml': `driver: script\ncommand: [./check.sh]\n${programs}`,
    'tests/both/check.sh': '#!/bin/sh\none && ./bin/two',
    'tests/both/test.out': '1\n2\n',
  });
  chmodSync(workspace.path('tests/both/check.sh'), 0o755);
  expect(outcomes(await workspace.run())).toEqual({ both: 'PASS ' });
  workspace.edit('app/two.adb', '"2"', '"3"');
  expect((await workspace.run()).both.diff).toContain('+3');
});
