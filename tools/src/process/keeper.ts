import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { keeperFiles } from './keeper-files.js';

export interface KeeperRequest {
  argv: readonly string[];
  cwd: string;
  /** As `NAME=value`. */
  env: readonly string[];
  timeoutMs: number | undefined;
  outputLimit: number;
  input: string | Uint8Array | undefined;
  /** Set to have events reported for all that lies outside these folders. */
  watch: { ownFolders: readonly string[]; hasLinks: boolean } | undefined;
}

export interface KeeperReply {
  /** As `waitpid` gives it. */
  status: number;
  stopped: 'timeout' | 'flood' | 'asked' | 'killed' | 'hindered' | undefined;
  /** Why the program did not start, or 0. */
  errno: number;
  output: Buffer;
  events: Buffer;
}

const NOTHING = Buffer.alloc(0);
const SIGKILL = 9;
/** As in libs/keeper/looks.h. */
const LOOKS_DESCRIPTOR = 9;

/** A length, then words that end in NUL, then the input. Each list starts with its length. */
function encode({ argv, cwd, env, timeoutMs = -1, outputLimit, input, watch }: KeeperRequest, talks: boolean): Buffer {
  const flags = [talks && 't', input !== undefined && 'i', watch && 'o', watch?.hasLinks && 'l'].filter(Boolean);
  const lists = [watch?.ownFolders ?? [], argv, env].flatMap((list) => [list.length, ...list]);
  const words = [flags.join(''), Math.ceil(timeoutMs), outputLimit, cwd, ...lists].map(String);
  if (words.some((word) => word.includes('\0'))) throw new Error('A command cannot hold a NUL character.');
  const body = [Buffer.from(`${words.join('\0')}\0`), Buffer.from(input ?? '')];
  const length = Uint32Array.of(body.reduce((sum, part) => sum + part.length, 0));
  return Buffer.concat([Buffer.from(length.buffer), ...body]);
}

/**
 * The process under which a command runs, from libs/keeper. It kills all the command's descendants when the command
 * ends, or when we do. One keeper serves many commands, since it forks far faster than Node.
 */
export class Keeper {
  readonly child: ChildProcess;
  isAlive = true;
  private chunks: Buffer[] = [];
  private missing = 0;
  private settle: ((reply: KeeperReply) => void) | undefined;

  /** A keeper that `talks` gives its one command the streams 3 and 4 as standard input and output. */
  constructor(private readonly talks: boolean) {
    const stdio = ['pipe', 'pipe', 'ignore', ...(talks ? (['pipe', 'pipe'] as const) : [])] as const;
    this.child = spawn(keeperFiles().program, [], { stdio: [...stdio], cwd: '/', env: {}, detached: true });
    // A write fails when the other side has gone, and how that ended tells more.
    for (const stream of this.child.stdio) stream?.on('error', () => undefined);
    this.child.stdout?.on('data', (chunk: Buffer) => this.take(chunk));
    const lost = (problem: string): void => {
      this.isAlive = false;
      this.finish({ status: SIGKILL, stopped: 'killed', errno: 0, output: Buffer.from(problem), events: NOTHING });
    };
    this.child.once('error', ({ message }) => lost(message));
    this.child.stdout?.once('close', () => lost(''));
    this.child.unref();
  }

  /** The memory that it shares with libs/keeper/looks.c. */
  get looksPath(): string {
    return `/proc/${this.child.pid ?? 0}/fd/${LOOKS_DESCRIPTOR}`;
  }

  run(request: KeeperRequest): Promise<KeeperReply> {
    this.child.stdin?.write(encode(request, this.talks));
    (this.child.stdout as Socket | null)?.ref();
    return new Promise((resolve) => (this.settle = resolve));
  }

  async end(): Promise<void> {
    const { child } = this;
    if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    child.ref();
    child.stdin?.end();
    await once(child, 'exit');
  }

  private take(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.missing -= chunk.length;
    if (this.missing > 0) return;
    const bytes = Buffer.concat(this.chunks);
    const start = bytes.indexOf('\n') + 1;
    const [status, stopped, ...numbers] = bytes.toString('latin1', 0, start).split(' ');
    const [errno = 0, outputLength = 0, eventsLength = 0] = numbers.map(Number);
    this.missing = start === 0 ? 1 : start + outputLength + eventsLength - bytes.length;
    if (this.missing > 0) return;
    this.chunks = [];
    this.finish({
      status: Number(status),
      stopped: stopped === '-' ? undefined : (stopped as KeeperReply['stopped']),
      errno,
      output: bytes.subarray(start, start + outputLength),
      events: bytes.subarray(start + outputLength),
    });
  }

  private finish(reply: KeeperReply): void {
    // An idle keeper must not hold this process up.
    for (const stream of [this.child.stdin, this.child.stdout]) (stream as Socket | null)?.unref();
    this.settle?.(reply);
    this.settle = undefined;
  }
}
