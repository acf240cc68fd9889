import { CommanderError, InvalidArgumentError, type Command } from 'commander';
import { messageOf, TestError, UsageError } from '../errors.js';

export const EXIT = { failure: 1, usage: 2, interrupted: 130 } as const;

/** Runs a command. A mistake of the user's is one message and status 2, never a stack trace. */
export async function main(program: Command): Promise<void> {
  const throwOnExit = (command: Command): void => {
    command.exitOverride().commands.forEach(throwOnExit);
  };
  throwOnExit(program);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.once(signal, () => process.exit(EXIT.interrupted));
  try {
    await program.parseAsync();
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
