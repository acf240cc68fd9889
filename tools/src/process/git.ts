import { messageOf, UsageError } from '../errors.js';

/** A git hook sets these for its own repository. With them, a command meant for another folder would act on that. */
const LOCATIONS = ['DIR', 'WORK_TREE', 'INDEX_FILE', 'COMMON_DIR', 'OBJECT_DIRECTORY'];
const UNSET = Object.fromEntries(LOCATIONS.map((name) => [`GIT_${name}`, undefined]));

/** The output of a git command, split at the NUL characters of `-z` or else at line ends. */
export async function gitLines(folder: string, ...args: string[]): Promise<string[]> {
  const { execa } = await import('execa');
  try {
    const { stdout } = await execa('git', args, { cwd: folder, env: UNSET });
    return stdout.split(args.includes('-z') ? '\0' : '\n').filter(Boolean);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}
