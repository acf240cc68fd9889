import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runProcess, startConversation } from '#src/process/run-process.js';
import { compileC } from '../support/c.js';
import { tempFolder } from '../support/folders.js';
import { scriptTest } from '../support/stand-ins.js';
import { isRunning } from '../support/waiting.js';
import { each, TestWorkspace } from '../support/workspace.js';

const shell = (script, more) => ({ program: 'sh', args: ['-c', script], cwd: '/', env: process.env, ...more });
const WAYS = [
  ['watched', { watch: { ownFolders: [], hasLinks: false } }],
  ['not watched', {}],
];

test('each test has an empty TMPDIR of its own', async () => {
  const script = '[ -z "$(ls -A "$TMPDIR")" ] && mkdir "$TMPDIR/scratch"';
  const workspace = new TestWorkspace({ ...scriptTest('a', script), ...scriptTest('b', script) });
  expect(each(await workspace.run({ cores: 1 }), 'status')).toEqual({ a: 'PASS', b: 'PASS' });
});

describe.each(WAYS)('a process that is %s', (_, way) => {
  test('can open its streams by name, as in a pipeline', async () => {
    const script = 'echo one; echo two > /dev/stdout; echo three > /dev/stderr; cat /dev/stdin';
    const input = 'x'.repeat(1_000_000);
    const { output } = await runProcess(shell(script, { ...way, input }));
    expect(output.toString()).toBe(`one\ntwo\nthree\n${input}`);
  });

  test('may leave its last output to a child', async () => {
    const command = { ...shell('exec > >(sleep 0.05; cat); echo late', way), program: 'bash' };
    expect((await runProcess(command)).output.toString()).toBe('late\n');
  });

  test('is not woken by a signal that it ignores', async () => {
    const program = join(tempFolder(), 'waits');
    compileC(
      program,
      'int main() { char event[32]; return fork() ? epoll_wait(epoll_create(1), event, 1, 300) : usleep(50000); }',
    );
    expect((await runProcess({ ...shell('', way), program })).exitCode).toBe(0);
  });

  test('need not read its input', async () => {
    expect(await runProcess(shell('exit 3', { ...way, input: 'x'.repeat(1_000_000) }))).toMatchObject({ exitCode: 3 });
  });

  test('leaves no descendant, whatever that does to its session and its environment', async () => {
    const file = join(tempFolder(), 'pid');
    const daemon = `setsid env -i /bin/sh -c 'trap "" TERM HUP; /bin/sleep 300 & echo $! > ${file}; wait' &`;
    await runProcess(shell(`(${daemon}); until [ -s ${file} ]; do sleep 0.01; done`, way));
    expect(isRunning(readFileSync(file, 'utf8').trim())).toBe(false);
  });

  test('gets its signals, and can be stopped and continued', async () => {
    const script = `trap 'echo caught' USR1; kill -USR1 $$
      sh -c 'kill -STOP $$; echo continued' & until grep -qi '^State:.t' /proc/$!/status; do sleep 0.01; done
      sleep 0.2; echo stopped; while kill -CONT $! 2> /dev/null && grep -qi '^State:.[trsd]' /proc/$!/status; do sleep 0.01; done 2> /dev/null`;
    expect((await runProcess(shell(script, way))).output.toString()).toBe('caught\nstopped\ncontinued\n');
  });

  test('that is not there is said not to have started', async () => {
    const ending = await runProcess({ ...shell('', way), program: 'no-such-program' });
    expect([ending.stopped, ending.output.toString()]).toEqual(['unstarted', 'spawn no-such-program ENOENT']);
  });

  test('can be stopped as soon as it is started', async () => {
    const conversation = startConversation(shell('sleep 300', way));
    conversation.stop();
    expect((await conversation.ending).stopped).toBe('asked');
  });
});
