import { messageOf, UsageError } from '../errors.js';

/** The output of a git command, split at the NUL characters of `-z` or else at line ends. */
export async function gitLines(folder: string, ...args: string[]): Promise<string[]> {
  const { execa } = await import('execa');
  try {
    const { stdout } = await execa('git', args, { cwd: folder });
    return stdout.split(args.includes('-z') ? '\0' : '\n').filter(Boolean);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}
