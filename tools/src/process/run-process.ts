import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, fstatSync, openSync, readSync, statfsSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { endGroup, killMarked, newMark, OWNER_VARIABLE, signalGroup, watchGroup } from './reaper.js';

export const MAX_OUTPUT_MIB = 64;
const LEAST_FREE_BLOCKS = 64;
const GRACE_MS = 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export type Environment = Record<string, string | undefined>;

export interface Command {
  program: string;
  args: readonly string[];
  cwd: string;
  env: Environment;
  timeoutSeconds?: number;
  input?: string | Uint8Array;
}

export interface Ending {
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  /** Set when we ended it, whatever it did then, when it never started, or when its output may have been lost. */
  stopped?: 'timeout' | 'flood' | 'asked' | 'unstarted' | 'disk full';
  /** Standard output and standard error, in the order written. For a conversation, standard error alone. */
  output: Buffer;
  seconds: number;
}

/** A process that we talk to through pipes. */
export interface Conversation {
  stdin: Writable;
  stdout: Readable;
  ending: Promise<Ending>;
  stop: () => void;
}

type Stop = (reason: Ending['stopped']) => void;

/** A nameless file keeps both streams in order, and an orphan that holds it open cannot block us as with a pipe. */
function openCapture(folder: string): number {
  const path = join(folder, `nx-ada-${randomUUID()}`);
  const descriptor = openSync(path, 'ax+', 0o600);
  unlinkSync(path);
  return descriptor;
}

function isFull(folder: string): boolean {
  return existsSync(folder) && statfsSync(folder).bavail < LEAST_FREE_BLOCKS;
}

function launch(
  command: Command,
  streams: (capture: number) => StdioOptions,
): { child: ChildProcess; ending: Promise<Ending>; stop: Stop } {
  const mark = newMark();
  const folder = command.env.TMPDIR ?? tmpdir();
  const capture = openCapture(folder);
  const startedAt = performance.now();
  const child = spawn(command.program, command.args, {
    cwd: command.cwd,
    env: { ...command.env, [OWNER_VARIABLE]: mark },
    stdio: streams(capture),
    detached: true,
  });
  const group = child.pid;
  if (group) watchGroup(group);
  // A child may end without reading its input; its exit status tells what happened.
  child.stdin?.on('error', () => undefined);

  let stopped: Ending['stopped'];
  let ended = false;
  const timers: NodeJS.Timeout[] = [];
  const stop: Stop = (reason) => {
    if (!group || stopped || ended) return;
    stopped = reason;
    signalGroup(group, reason === 'flood' ? 'SIGKILL' : 'SIGTERM');
    timers.push(setTimeout(signalGroup, GRACE_MS, group, 'SIGKILL'));
  };
  const limit = MAX_OUTPUT_MIB * 2 ** 20;
  const checkSize = (): void => {
    if (fstatSync(capture).size > limit) stop('flood');
  };
  timers.push(setInterval(checkSize, 50));
  if (command.timeoutSeconds === 0) stop('timeout');
  else if (command.timeoutSeconds !== undefined) {
    timers.push(setTimeout(stop, Math.min(command.timeoutSeconds * 1000, LONGEST_TIMER_MS), 'timeout'));
  }

  const ending = new Promise<Ending>((resolve) => {
    const finish = (exitCode: number | null, signal: NodeJS.Signals | null, failure?: Error): void => {
      if (ended) return;
      ended = true;
      const seconds = (performance.now() - startedAt) / 1000;
      timers.forEach(clearTimeout);
      if (group) endGroup(group);
      if (stopped) killMarked(mark);
      const { size } = fstatSync(capture);
      if (size > limit) stopped = 'flood';
      // A program whose last write failed may well exit with 0, and silence would then look like a pass.
      else if (isFull(folder)) stopped ??= 'disk full';
      const output = Buffer.allocUnsafe(size > limit ? 2 ** 16 : size);
      readSync(capture, output, 0, output.length, 0);
      closeSync(capture);
      if (failure) resolve({ exitCode, signal, seconds, stopped: 'unstarted', output: Buffer.from(failure.message) });
      else resolve({ exitCode, signal, seconds, stopped, output });
    };
    child.once('exit', finish).once('error', (error) => {
      finish(null, null, error);
    });
  });
  return { child, ending, stop };
}

/** Runs a program in a process group of its own, with no shell. Nothing that it starts outlives us. */
export function runProcess(command: Command): Promise<Ending> {
  const { input } = command;
  const { child, ending } = launch(command, (capture) => [input === undefined ? 'ignore' : 'pipe', capture, capture]);
  child.stdin?.end(input);
  return ending;
}

export function startConversation(command: Command): Conversation {
  const { child, ending, stop } = launch(command, (capture) => ['pipe', 'pipe', capture]);
  return {
    stdin: child.stdin as Writable,
    stdout: child.stdout as Readable,
    ending,
    stop: () => {
      stop('asked');
    },
  };
}

export function succeeded(ending: Ending): boolean {
  return ending.exitCode === 0 && !ending.stopped;
}
