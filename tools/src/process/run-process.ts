import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { getSystemErrorName } from 'node:util';
import { readProcessEvents, type ProcessEvent } from './events.js';
import { withPreloaded } from './keeper-files.js';
import { Keeper, type KeeperReply, type KeeperRequest } from './keeper.js';

export const MAX_OUTPUT_MIB = 64;
const KEPT_OF_FLOOD = 2 ** 16;

export type Environment = Record<string, string | undefined>;

export interface Command {
  program: string;
  args: readonly string[];
  cwd: string;
  env: Environment;
  timeoutSeconds?: number;
  input?: string | Uint8Array;
  outputLimitMib?: number;
  /** It runs code of the user's, and not only tools. */
  isOwnCode?: boolean;
  watch?: KeeperRequest['watch'];
  /** Has it `killed`. */
  signal?: AbortSignal | undefined;
}

export interface Ending {
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  /**
   * Set when it never started, or when it was ended, whatever it did then. It was `killed` from outside, or `hindered`
   * if it was about to do what a watched process cannot.
   */
  stopped?: KeeperReply['stopped'] | 'unstarted';
  /** Standard output and standard error, in the order written. For a conversation, standard error alone. */
  output: Buffer;
  seconds: number;
  /** What it and its descendants did, if it was watched. */
  events: ProcessEvent[];
}

/** A process that we talk to through pipes. */
export interface Conversation {
  stdin: Writable;
  stdout: Readable;
  ending: Promise<Ending>;
  stop: () => void;
}

/** The user's code shows the variables that it asks for. A tool reports its looks at files by a shortcut. */
function variablesToWatch(keeper: Keeper, { env, isOwnCode }: Command): Environment {
  if (isOwnCode) return { LD_PRELOAD: withPreloaded('getenv', env.LD_PRELOAD) };
  return { LD_PRELOAD: withPreloaded('looks', env.LD_PRELOAD), NX_ADA_LOOKS: keeper.looksPath };
}

async function runUnder(keeper: Keeper, command: Command): Promise<Ending> {
  const { program, args, cwd, timeoutSeconds, input, watch, outputLimitMib = MAX_OUTPUT_MIB } = command;
  const env = { ...command.env, ...(watch && variablesToWatch(keeper, command)) };
  const startedAt = performance.now();
  const kill = (): void => {
    // The signal may come too late for this command, and must not meet the next one.
    keeper.isAlive = false;
    keeper.child.kill();
  };
  command.signal?.addEventListener('abort', kill);
  const reply = await keeper.run({
    argv: [program, ...args],
    cwd,
    env: Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`)),
    timeoutMs: timeoutSeconds === undefined ? undefined : Math.min(timeoutSeconds * 1000, Number.MAX_SAFE_INTEGER),
    outputLimit: outputLimitMib * 2 ** 20,
    input,
    watch,
  });
  command.signal?.removeEventListener('abort', kill);
  const { status, stopped, errno, output } = reply;
  const common = { seconds: (performance.now() - startedAt) / 1000, events: readProcessEvents(reply.events) };
  if (errno !== 0) {
    const problem = Buffer.from(`spawn ${program} ${getSystemErrorName(-errno)}`);
    return { ...common, exitCode: null, signal: null, stopped: 'unstarted', output: problem };
  }
  const signal = status & 0x7f;
  return {
    ...common,
    exitCode: signal === 0 ? status >> 8 : null,
    signal:
      (Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] as NodeJS.Signals | undefined) ??
      null,
    stopped,
    output: stopped === 'flood' ? Buffer.from(output.subarray(0, KEPT_OF_FLOOD)) : output,
  };
}

let idle: Keeper[] = [];

/** Runs a program in a session of its own, with no shell. Nothing that it starts outlives it, or us. */
export async function runProcess(command: Command): Promise<Ending> {
  command.signal?.throwIfAborted();
  idle = idle.filter(({ isAlive }) => isAlive);
  const keeper = idle.pop() ?? new Keeper(false);
  const ending = await runUnder(keeper, command);
  if (keeper.isAlive) idle.push(keeper);
  else await keeper.end();
  return ending;
}

/** Until they have ended, the time of all that they ran is missing from what `time` reports for us. */
export async function endIdleKeepers(): Promise<void> {
  await Promise.all(idle.splice(0).map((keeper) => keeper.end()));
}

export function startConversation(command: Command): Conversation {
  command.signal?.throwIfAborted();
  const keeper = new Keeper(true);
  const { child } = keeper;
  let isStopped = false;
  const ending = runUnder(keeper, command).then((ended): Ending => {
    void keeper.end();
    // A keeper that has only just started dies of the signal.
    return isStopped && ended.stopped === 'killed' ? { ...ended, stopped: 'asked' } : ended;
  });
  const [stdin, stdout] = child.stdio.slice(3) as [Writable, Readable];
  return { stdin, stdout, ending, stop: () => void (isStopped = child.kill('SIGUSR1')) };
}

export function succeeded(ending: Ending): boolean {
  return ending.exitCode === 0 && !ending.stopped;
}
