import { appendFileSync, readFileSync, readlinkSync } from 'node:fs';
import { namesIn } from '../files/read.js';

export interface OtherProcess {
  pid: number;
  program: string;
  commandLine: string[];
  folder: string;
}

/** Undefined for one that has ended, or that is another user's. */
export function describeProcess(pid: number): OtherProcess | undefined {
  try {
    const commandLine = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').filter(Boolean);
    return { pid, commandLine, program: readlinkSync(`/proc/${pid}/exe`), folder: readlinkSync(`/proc/${pid}/cwd`) };
  } catch {
    return undefined;
  }
}

export function allProcesses(): OtherProcess[] {
  return namesIn('/proc').flatMap((name) => (/^\d+$/.test(name) ? (describeProcess(Number(name)) ?? []) : []));
}

/** Writes to the standard output of another process. False where that is a socket, which cannot be opened again. */
export function printAs(pid: number, text: string): boolean {
  try {
    appendFileSync(`/proc/${pid}/fd/1`, text);
    return true;
  } catch {
    return false;
  }
}
