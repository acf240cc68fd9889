import { runProcess, succeeded, type Command, type Environment } from './run-process.js';

const ENV = '/usr/bin/env';
/** Parts what a launcher prints from the list that follows. */
const MARK = 'nx-ada-environment';

/** The variables that tell the system's loader which shared libraries a program gets. */
export const LOADER_VARIABLES: readonly string[] = ['LD_LIBRARY_PATH', 'LD_PRELOAD', 'LD_RUN_PATH'];

/** The variables that make a program's messages, sorting and times the same for every user. */
export const FIXED_LOCALE: Environment = { LC_ALL: 'C', TZ: 'UTC' };

/** The words that run `command` with these variables empty. */
export function withEmptyVariables(names: readonly string[], ...command: string[]): [string, ...string[]] {
  return [ENV, ...names.map((name) => `${name}=`), ...command];
}

/** The environment that a launcher gives the command put after its arguments, if it runs one, and all else that it printed. */
export async function environmentBehind(launcher: Command): Promise<{ env?: Environment; printed: string }> {
  const script = `printf '${MARK}\\000' && exec ${ENV} -0`;
  const ending = await runProcess({ ...launcher, args: [...launcher.args, '/bin/sh', '-c', script] });
  const [printed = '', listing] = ending.output.toString().split(`${MARK}\0`);
  if (!succeeded(ending) || listing === undefined) return { printed };
  const pairs = listing.split('\0').flatMap((entry) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(entry) ?? [];
    return name === undefined ? [] : [[name, value] as const];
  });
  return { env: Object.fromEntries(pairs), printed };
}
