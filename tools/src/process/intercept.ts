import { setMaxListeners } from 'node:events';
import { closeSync, constants, mkdtempSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { remove } from '../files/write.js';
import { shellLine } from './quote.js';
import { runProcess, succeeded } from './run-process.js';

/** One start of an intercepted program. It waits until its handler has ended. */
export interface InterceptedCall {
  cwd: string;
  args: string[];
  /** The value of each of the shell's words that `intercept` was given, in the caller's environment. */
  words: string[];
  /** Runs a command as the caller's child, and returns all that it printed. */
  run: (command: readonly string[]) => Promise<Buffer>;
}

/** Returns what the program is to print. */
export type CallHandler = (call: InterceptedCall) => Promise<string | Buffer>;

export interface Interception {
  /** To go first on PATH. */
  folder: string;
  /** Runs no more commands, waits for the handlers, and throws what any of them threw. */
  close: () => Promise<void>;
}

/** A shell starts in a fortieth of Node's time. It takes orders on descriptor 3, and holds 4 open until its command ends. */
const script = (words: readonly string[]): string => `#!/bin/sh
call=\${0%/*}/$$
command -p mkfifo "$call.orders" "$call.busy" || exit
exec 3<>"$call.orders" 4<>"$call.busy"
printf '%s\\0' "$PWD" ${words.map((word) => `"${word}"`).join(' ')} "$@" >"$call.request" || exit
echo $$ >"\${0%/*}/calls"
while read -r order <&3 && [ "$order" = run ]; do
  (. "$call.command") >"$call.output" 2>&1 3<&- 4>&-
  exec 4>&-
done
command -p cat "$call.output"
`;

const openPipe = (path: string, mode: number): number => openSync(path, mode | constants.O_NONBLOCK);
const readPipe = (path: string, mode: number): Socket => new Socket({ fd: openPipe(path, mode), writable: false });

/** Whether the order was given. The caller may have been killed. */
function order(pipe: string, text: string): boolean {
  try {
    const descriptor = openPipe(pipe, constants.O_WRONLY);
    try {
      return writeSync(descriptor, `${text}\n`) > 0;
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return false;
  }
}

async function serve(stem: string, wordCount: number, handle: CallHandler, closed: AbortSignal): Promise<void> {
  const run = async (command: readonly string[]): Promise<Buffer> => {
    if (closed.aborted) return Buffer.alloc(0);
    writeFileSync(`${stem}.command`, `exec ${shellLine(command)}\n`);
    const busy = readPipe(`${stem}.busy`, constants.O_RDONLY);
    const ended = new Promise((resolve) => busy.once('close', resolve).resume());
    const giveUp = (): void => void busy.destroy();
    closed.addEventListener('abort', giveUp);
    if (!order(`${stem}.orders`, 'run')) giveUp();
    await ended;
    closed.removeEventListener('abort', giveUp);
    return readFileSync(`${stem}.output`);
  };
  try {
    writeFileSync(`${stem}.output`, '');
    const [cwd = '', ...rest] = readFileSync(`${stem}.request`, 'utf8').split('\0').slice(0, -1);
    const output = await handle({ cwd, words: rest.slice(0, wordCount), args: rest.slice(wordCount), run });
    writeFileSync(`${stem}.output`, output);
  } finally {
    order(`${stem}.orders`, 'print');
    // A later caller may get the same process id.
    for (const ending of ['orders', 'busy', 'request', 'command']) remove(`${stem}.${ending}`);
  }
}

/** Makes a folder under `parent` with a program of this name, each start of which is handled in this process. */
export async function intercept(
  parent: string,
  program: string,
  words: readonly string[],
  handle: CallHandler,
): Promise<Interception> {
  const folder = mkdtempSync(join(parent, 'calls-'));
  writeFileSync(join(folder, program), script(words), { mode: 0o755 });
  const args = ['-c', 'command -p mkfifo calls'];
  const made = await runProcess({ program: '/bin/sh', args, cwd: folder, env: { TMPDIR: folder } });
  if (!succeeded(made)) throw new Error(`No pipe could be made in ${parent}: ${made.output.toString()}`);
  // Opened for writing too, it does not end between two callers.
  const calls = readPipe(join(folder, 'calls'), constants.O_RDWR);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const errors: unknown[] = [];
  const served: Promise<unknown>[] = [];
  createInterface(calls).on('line', (id) => {
    served.push(
      serve(join(folder, id), words.length, handle, closing.signal).catch((error: unknown) => errors.push(error)),
    );
  });
  return {
    folder,
    close: async () => {
      calls.destroy();
      closing.abort();
      await Promise.all(served);
      remove(folder);
      if (errors.length > 0) throw errors[0];
    },
  };
}
