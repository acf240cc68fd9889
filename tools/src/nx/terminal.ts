import { appendFileSync, readFileSync, readlinkSync } from 'node:fs';
import { isWithin } from '../files/paths.js';
import { namesIn } from '../files/read.js';

// Hooks run in the `nx` process, in a worker that it started, or in a worker of the Nx daemon.

const globals = globalThis as { NX_DAEMON?: boolean; NX_PLUGIN_WORKER?: boolean };

function commandLineOf(pid: number | string): string[] {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').filter(Boolean);
  } catch {
    return [];
  }
}

function isUnderDaemon(): boolean {
  return (
    globals.NX_DAEMON === true ||
    (globals.NX_PLUGIN_WORKER === true && /daemon\/server/.test(commandLineOf(process.ppid).join(' ')))
  );
}

function isClient(pid: string, argv: readonly string[], workspaceRoot: string): boolean {
  try {
    const line = commandLineOf(pid);
    const isNode = readlinkSync(`/proc/${pid}/exe`) === argv[0];
    const matches =
      /(^|\/)nxw?(\.js)?$/.test(line.at(1 - argv.length) ?? '') &&
      line.slice(2 - argv.length).join() === argv.slice(2).join();
    return isNode && matches && isWithin(workspaceRoot, readlinkSync(`/proc/${pid}/cwd`));
  } catch {
    return false;
  }
}

const ownNxProcess = (): number => (globals.NX_PLUGIN_WORKER ? process.ppid : process.pid);

/** Nx gives one id to two runs that start in the same millisecond with the same arguments. */
export function runIdOf(id: string): string {
  return isUnderDaemon() ? id : `${id}-${ownNxProcess()}`;
}

/** The process of the `nx` command that a hook was called for. Where that cannot be told, one that outlives it. */
export function findNxProcess(argv: readonly string[], workspaceRoot: string): number {
  if (!isUnderDaemon()) return ownNxProcess();
  const clients = namesIn('/proc').filter((name) => /^\d+$/.test(name) && isClient(name, argv, workspaceRoot));
  return clients.length === 1 ? Number(clients[0]) : process.pid;
}

/** The command line of `nx`, where this process lives for that one command. */
export function ownCommandLine(): string[] | undefined {
  if (isUnderDaemon()) return undefined;
  return globals.NX_PLUGIN_WORKER ? commandLineOf(process.ppid) : process.argv;
}

/** The daemon sends a hook's output to its own log, so under it this writes straight to the output of `nx`. */
export async function printToUser(text: string, nxPid: number): Promise<void> {
  try {
    if (isUnderDaemon()) {
      appendFileSync(`/proc/${nxPid}/fd/1`, text);
      return;
    }
  } catch {
    // A socket cannot be opened again. The summary is then only in the daemon's log and in out/.
  }
  await new Promise((resolve) => process.stdout.write(text, resolve));
}
