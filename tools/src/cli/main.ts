import { CommanderError, InvalidArgumentError, type Command } from 'commander';
import { messageOf, TestError, UsageError } from '../errors.js';
import { OPTIONS } from '../options/table.js';

export const EXIT = { failure: 1, usage: 2, interrupted: 130 } as const;

/** Scripts write `--rewrite false` or `--rewrite=false`, as they may for Nx. Neither must turn the switch on. */
function withSwitchValues(argv: readonly string[]): string[] {
  const switches = OPTIONS.flatMap(({ name, value }) => (value === undefined ? name : [])).join('|');
  const valued = new RegExp(`(?<=\0)--(${switches})[=\0](true|false|)(?=\0|$)`, 'g');
  const line = argv
    .join('\0')
    .replaceAll(valued, (_, name: string, value) => `--${value === 'true' ? '' : 'no-'}${name}`);
  return line.split('\0');
}

/** Has a command, and those under it, throw where they would exit. */
export function throwingOnExit(command: Command): Command {
  command.exitOverride().commands.forEach(throwingOnExit);
  return command;
}

let interrupt = (): void => process.exit(EXIT.interrupted);

/** For a command that winds up by itself. npx passes Ctrl-C on, so `windUp` may be called twice. */
export function onInterruption(windUp: () => void): void {
  interrupt = windUp;
}

/** Runs a command that throws on exit. A mistake of the user's is one message and status 2, never a stack trace. */
export async function main(program: Command): Promise<void> {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => interrupt());
  try {
    await program.parseAsync(withSwitchValues(process.argv));
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
    else if (
      error instanceof UsageError ||
      error instanceof TestError ||
      (error instanceof Error && 'syscall' in error)
    ) {
      console.error(`${program.name()}: ${messageOf(error)}`);
      process.exitCode = error instanceof UsageError ? error.exitCode : EXIT.failure;
    } else throw error;
  }
}

export function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('Expected a whole number of 0 or more.');
  return Number(value);
}

export function positiveNumber(value: string): number {
  if (!(Number(value) > 0)) throw new InvalidArgumentError('Expected a number above 0.');
  return Number(value);
}

export function commaList(value: string): string[] {
  return value.split(',').flatMap((item) => item.trim() || []);
}
