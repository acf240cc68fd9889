// Hooks run in the `nx` process, in a worker that it started, or in a worker of the Nx daemon.

import { isWithin } from '../../files/paths.js';
import { isAlive } from '../../process/lock.js';
import { allProcesses, describeProcess, printAs } from '../../process/other-processes.js';

const globals = globalThis as { NX_DAEMON?: boolean; NX_PLUGIN_WORKER?: boolean };

const parentsCommandLine = (): string[] => describeProcess(process.ppid)?.commandLine ?? [];
const ownNxProcess = (): number => (globals.NX_PLUGIN_WORKER ? process.ppid : process.pid);

function isUnderDaemon(): boolean {
  if (globals.NX_DAEMON === true) return true;
  return globals.NX_PLUGIN_WORKER === true && parentsCommandLine().join(' ').includes('daemon/server');
}

/** Nx gives one id to two runs that start in the same millisecond with the same arguments. */
export function runIdOf(id: string): string {
  return isUnderDaemon() ? id : `${id}-${ownNxProcess()}`;
}

/** The process of the `nx` command that a hook was called for. Where that cannot be told, one that outlives it. */
export function findNxProcess(argv: readonly string[], workspaceRoot: string): number {
  if (!isUnderDaemon()) return ownNxProcess();
  const [client, another] = allProcesses().filter(
    ({ program, commandLine, folder }) =>
      program === argv[0] &&
      /(^|\/)nxw?(\.js)?$/.test(commandLine.at(1 - argv.length) ?? '') &&
      commandLine.slice(2 - argv.length).join() === argv.slice(2).join() &&
      isWithin(workspaceRoot, folder),
  );
  return client && !another ? client.pid : process.pid;
}

/** The `nx` command, where this process lives for that one command. */
export function ownCommand(): { argv: string[]; pid: number } | undefined {
  if (isUnderDaemon()) return undefined;
  return { argv: globals.NX_PLUGIN_WORKER ? parentsCommandLine() : process.argv, pid: ownNxProcess() };
}

/** The daemon sends a hook's output to its own log, so under it this writes straight to the output of `nx`. */
export async function printToUser(text: string, nxPid: number): Promise<void> {
  if (!isUnderDaemon() || !printAs(nxPid, text)) await new Promise((resolve) => process.stdout.write(text, resolve));
}

/** Nx leaves an executor running when it is killed. When we exit, the keepers end every process that we started. */
export function exitWithNx(): void {
  const exit = (): never => process.exit(130);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.once(signal, exit);
  const nxPid = Number(process.env.NX_INVOCATION_ANCESTOR_PIDS?.split(',').at(-1) ?? process.ppid);
  const parent = process.ppid;
  setInterval(() => {
    if (process.ppid !== parent || !isAlive(nxPid)) exit();
  }, 100).unref();
}
