import { once } from 'node:events';
import { chmodSync, cpSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { checks, libraryProject, unit, WITH_LIBRARY } from '../support/ada.js';
import { compileC } from '../support/c.js';
import { which } from '../support/conditions.js';
import { tempFolder, writeFiles } from '../support/folders.js';
import { scriptTest } from '../support/stand-ins.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

const outcome = ({ status, cached }) => `${status} ${cached ? 'reused' : 'afresh'}`;
const relink = (target, path) => (rmSync(path, { force: true }), symlinkSync(target, path));

/** The outcomes of a script's test: at first, with no change, and after `change`. `$D` is a folder outside the workspace. */
async function across(script, change, prepare = () => undefined) {
  const folder = tempFolder({ data: 'good\n', 'list/one': '', 'bin/helper': '#!/bin/sh\n', other: 'bad\n' });
  const workspace = new TestWorkspace(scriptTest('t', script));
  Object.assign(workspace.env, { D: folder, PATH: `${folder}/first:${folder}/bin:${workspace.env.PATH}` });
  prepare(folder);
  const run = async () => outcome((await workspace.run()).t);
  return [await run(), await run(), await (change(folder, workspace), run())];
}

const spoil = (folder) => writeFiles(folder, { data: 'bad!\n' });
const FAILING = '#!/bin/sh\nexit 1\n';
const READER = '#include <stdio.h>\nint main(int count, char **words) { return getc(fopen(words[1], "r")) != 103; }';

test.each([
  ['a file', 'grep -q good "$D/data"', spoil],
  ['a file, from another folder', 'cd "$D/list" && grep -q good ../data', spoil],
  ['a file, by way of its own folder', `grep -q good "${'../'.repeat(20)}$D/data"`, spoil],
  ['a file, through a link that it makes', 'ln -s "$D" near && grep -q good near/data', spoil],
  ['a file, in a descendant with no environment', 'setsid -w env -i /bin/grep -q good "$D/data"', spoil],
  ['a file, in a static program', '"$D/reader" "$D/data"', spoil, (d) => compileC(`${d}/reader`, READER, '-static')],
  ['a file that is absent', '[ ! -e "$D/new" ]', (d) => writeFiles(d, { new: '' })],
  ['the size of a file', '[ ! -s "$D/list/one" ]', (d) => writeFiles(d, { 'list/one': 'x' })],
  [
    'a file whose time stamp it compares',
    '[ "$D/data" -ot "$D/list/one" ]',
    spoil,
    (d) => utimesSync(`${d}/data`, 0, 0),
  ],
  [
    'a file in a folder that it moves another to',
    'touch log && mv log "$D" && rm "$D/log" && grep -q good "$D/data"',
    spoil,
  ],
  ['a file in a folder that it cannot remove', '! rmdir "$D" 2> /dev/null && grep -q good "$D/data"', spoil],
  ['the mode of a file', '[ ! -x "$D/data" ]', (d) => chmodSync(`${d}/data`, 0o755)],
  ['a folder', '[ "$(ls "$D/list")" = one ]', (d) => writeFiles(d, { 'list/two': '' })],
  [
    'where a link leads',
    'grep -q good "$D/link"',
    (d) => relink('other', `${d}/link`),
    (d) => relink('data', `${d}/link`),
  ],
  ['a child program', 'helper', (d) => writeFiles(d, { 'bin/helper': FAILING })],
  ['a program that another hides', 'helper', (d) => writeFiles(d, { 'first/helper': FAILING })],
  ['a program that is not on PATH', '! command -v later', (d) => writeFiles(d, { 'bin/later': FAILING })],
  [
    'which program PATH leads to',
    'helper',
    (d, workspace) => (workspace.env.PATH = `${d}/more:${workspace.env.PATH}`),
    (d) => writeFiles(d, { 'more/helper': FAILING }),
  ],
  [
    "a script's interpreter",
    '"$D/script"',
    (d) => relink(which('false'), `${d}/shell`),
    (d) => (relink(which('true'), `${d}/shell`), writeFiles(d, { script: `#!${d}/shell\n` })),
  ],
  [
    'a shared library',
    '"$D/client"',
    (d) => compileC(`${d}/libanswer.so`, 'int answer() { return 1; }', '-shared'),
    (d) => {
      compileC(`${d}/libanswer.so`, 'int answer() { return 0; }', '-shared');
      compileC(`${d}/client`, 'int main() { return answer(); }', `-L${d}`, '-lanswer', `-Wl,-rpath,${d}`);
    },
  ],
])('a result depends on %s', async (_, script, change, prepare = undefined) => {
  expect(await across(script, change, prepare)).toEqual(['PASS afresh', 'PASS reused', 'FAIL afresh']);
});

test.each([
  ['a file beside the one that it reads', 'grep -q good "$D/data"', (d) => writeFiles(d, { other: '', new: '' })],
  ['a time stamp', 'grep -q good "$D/data"', (d) => writeFiles(d, { data: 'good\n' })],
  ['a file that it makes', 'echo good > "$D/made" && grep -q good "$D/made"', (d) => writeFiles(d, { made: '' })],
  ['a folder that it makes', 'x=$(mktemp -dp "$D") && date > "$x/f" && ls "$x" > "$x/g" && rm -r "$x"', spoil],
  ['a log that it adds to', 'date >> "$D/data"', spoil],
])('a result does not depend on %s', async (_, script, change) => {
  expect(await across(script, change)).toEqual(['PASS afresh', 'PASS reused', 'PASS reused']);
});

test('a test that changes what it reads is judged afresh each time', async () => {
  const counts = 'echo more >> "$D/data"; [ "$(wc -l < "$D/data")" -le 3 ]';
  expect(await across(counts, () => undefined)).toEqual(['PASS afresh', 'PASS afresh', 'FAIL afresh']);
  const consumes = 'grep -q good "$D/data" && rm "$D/data"';
  expect(await across(consumes, () => undefined)).toEqual(['PASS afresh', 'FAIL afresh', 'FAIL afresh']);
});

test('Nx and run-tests share each result that the data has had, also with a clone, and explain shows the reads', async () => {
  const workspace = new TestWorkspace({ ...scriptTest('t', '[ "$(cat "$DATA")" -lt 5 ]'), data: '1' });
  workspace.env.DATA = workspace.path('data');
  const throughNx = async (data) => {
    workspace.write({ data });
    const { all } = await workspace.nx(['run', 't:test']);
    return [outcome(workspace.results().t), all.includes('Nx read the output from the cache')];
  };
  expect(await throughNx('1')).toEqual(['PASS afresh', false]);
  expect(await throughNx('2')).toEqual(['PASS afresh', false]);
  expect(await throughNx('2')).toEqual(['PASS reused', true]);
  expect(await throughNx('1')).toEqual(['PASS reused', true]);
  workspace.write({ data: '2' });
  const { stdout } = await workspace.command('nx-ada', ['explain', 't']);
  expect(stdout).toMatch(/ program cat\n[^]*gave PASS:\n {2}changed {2}file <workspace>\/data$/);

  const clone = join(workspace.base, 'elsewhere/clone');
  cpSync(workspace.root, clone, { recursive: true, verbatimSymlinks: true });
  workspace.write({ data: '9' });
  await workspace.command('run-tests', [], { cwd: clone, env: { DATA: join(clone, 'data') } });
  expect(JSON.parse(readFileSync(join(clone, 'out/results.json'))).tests.map(outcome)).toEqual(['PASS reused']);

  // With no store, only the record that Nx restores can tell what was read.
  rmSync(workspace.path('.nx/cache/terminalOutputs/nx-ada'), { recursive: true });
  expect((await workspace.nx(['run', 't:test'])).exitCode).toBe(1);
  expect(outcome(workspace.results().t)).toBe('FAIL afresh');
});

test('a test that spells out the path of one clone depends on that clone', async () => {
  const workspace = new TestWorkspace({ data: 'good' });
  workspace.write(scriptTest('t', `grep -q good '${workspace.path('data')}'`));
  await workspace.command('run-tests');
  const clone = join(workspace.base, 'clone');
  cpSync(workspace.root, clone, { recursive: true, verbatimSymlinks: true });
  workspace.write({ data: 'bad' });
  expect((await workspace.command('run-tests', [], { cwd: clone })).exitCode).toBe(1);
});

test('a shared object carries what its compiler read to the tests that reuse it', async () => {
  const outside = tempFolder({ switches: '-gnateDN=1' });
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': libraryProject(
        'package Compiler is for Switches ("Ada") use ("-wrapper", external ("W")); end Compiler;',
      ),
      ...unit('lib/src', 'A', '$N'),
      ...checks('first', 'A.Value > 0', ['A']),
      ...checks('second', 'A.Value = 1', ['A']),
    },
    WITH_LIBRARY,
  );
  writeFiles(outside, {
    wrapper: `#!/bin/sh\ncase $1 in *gnat1) exec "$@" $(cat '${outside}/switches');; esac\nexec "$@"\n`,
  });
  workspace.env.W = join(outside, 'wrapper');
  await workspace.run({ only: ['first'] });
  expect((await workspace.run({ only: ['second'] })).second.status).toBe('PASS');
  writeFiles(outside, { switches: '-gnateDN=2' });
  expect(each(await workspace.run(), 'status')).toEqual({ first: 'PASS', second: 'FAIL' });
});

test('a program that is no compiler can be installed without undoing a build that looks for compilers', async () => {
  const workspace = new TestWorkspace({
    'tests/t/test.yaml': 'driver: exec',
    'tests/t/test.gpr':
      'project Test is for Languages use ("C"); for Main use ("test.c"); for Object_Dir use "obj"; end Test;',
    'tests/t/test.c': 'int main(void) { return 0; }',
  });
  workspace.addTools({ first: FAILING });
  expect(outcome((await workspace.run()).t)).toBe('PASS afresh');
  workspace.addTools({ second: FAILING });
  expect(outcome((await workspace.run()).t)).toBe('PASS reused');
  workspace.addTools({ 'gfortran-99': FAILING });
  expect(outcome((await workspace.run()).t)).toBe('PASS afresh');
});

test('a test always runs, and says why, if its result cannot be known to hold', async () => {
  const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const node = (code) => `'${process.execPath}' -e "const net = require('net'); ${code}"`;
  const ownServer = (address) =>
    node(
      `const s = net.createServer((c) => c.end()).listen(${address}, () => net.connect(s.address().port ?? s.address()).on('close', () => s.close()).resume())`,
    );
  const workspace = new TestWorkspace();
  workspace.write({
    ...scriptTest('asked', '', 'cache: false'),
    ...scriptTest('client', node(`net.connect(${server.address().port}, '127.0.0.1').resume()`)),
    ...scriptTest('tracer', `'${workspace.base}/tracer'`),
    ...scriptTest('port', ownServer('0')),
    ...scriptTest('socket', ownServer("'s'")),
  });
  compileC(
    `${workspace.base}/tracer`,
    '#include <sys/ptrace.h>\nint main() { return ptrace(PTRACE_TRACEME, 0, 0, 0); }',
  );
  await workspace.run();
  const results = await workspace.run();
  server.close();
  expect(Object.values(each(results, 'status'))).toEqual(Array(5).fill('PASS'));
  expect(ranAfresh(results)).toEqual(['asked', 'client', 'tracer']);
  expect(each(results, 'notes')).toMatchObject({
    asked: [expect.stringContaining('"cache: false"')],
    client: [
      expect.stringMatching(/always runs, because it connects to 127.0.0.1:\d+, a server that it did not start/),
    ],
    tracer: [expect.stringContaining('traces a process itself')],
  });
});

test('where the machine forbids tracing, tests run, and none is reused', async () => {
  const workspace = new TestWorkspace(scriptTest('t', ''));
  const forbidding = join(workspace.base, 'forbidding');
  compileC(
    forbidding,
    `#include <linux/filter.h>\n#include <linux/seccomp.h>\n#include <sys/prctl.h>\n#include <sys/syscall.h>
    int main(int count, char **words) {
      struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_ptrace, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules});
      return execv(words[1], words + 1);
    }`,
  );
  const run = () => workspace.start(forbidding, [process.execPath, 'node_modules/nx-ada/dist/bundle/run-tests.js']);
  await run();
  expect((await run()).all).toContain('does not let nx-ada trace processes');
  expect(outcome(workspace.results().t)).toBe('PASS afresh');
});
