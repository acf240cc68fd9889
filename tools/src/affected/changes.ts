import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { EXPORTING_WORDS } from '../ada/link-facts.js';
import { UsageError } from '../errors.js';
import { gitLines } from '../process/git.js';

/** What to compare, as `nx affected` takes it. With no `head`, the working tree counts. */
export interface ComparedRevisions {
  base: string;
  head?: string | undefined;
}

/** The paths are absolute, and may lie outside the workspace if its repository is larger. */
export interface Changes {
  /** Files, links and submodules. */
  paths: string[];
  /** Those in which a line that exports a symbol may have gone. */
  exporters: string[];
}

const anyCase = (word: string): string => word.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
const EXPORTING_LINE = `(^|[^[:alnum:]_])(${EXPORTING_WORDS.map(anyCase).join('|')})([^[:alnum:]_]|$)`;

async function repositoryOf(folder: string): Promise<string> {
  const [top = folder] = await gitLines(folder, 'rev-parse', '--show-toplevel');
  return realpathSync(top);
}

const untrackedIn = (top: string): Promise<string[]> =>
  gitLines(top, 'ls-files', '--others', '--exclude-standard', '-z');

/** All that git shows to differ from the merge base, whatever is ignored, and whatever it is set to pass over. */
export async function changesSince(folder: string, { base, head }: ComparedRevisions): Promise<Changes> {
  const option = [base, head].find((revision) => revision?.startsWith('-'));
  if (option !== undefined) throw new UsageError(`${option} is no revision. Name a branch, a tag or a commit.`);
  const top = await repositoryOf(folder);
  // A shallow clone may lack the merge base. The base itself then shows more changes, and no fewer.
  const [start = base] = await gitLines(top, 'merge-base', base, head ?? 'HEAD').catch(() => []);
  const diff = (...switches: string[]): Promise<string[]> =>
    gitLines(top, 'diff', '--name-only', '--no-renames', '-z', ...switches, start, ...(head ? [head] : []), '--');
  const [tracked, exporters, untracked] = await Promise.all([
    diff('--ignore-submodules=none'),
    diff('--no-textconv', `-G${EXPORTING_LINE}`),
    head ? [] : untrackedIn(top),
  ]);
  const absolute = (path: string): string => resolve(top, path);
  return { paths: [...tracked, ...untracked].map(absolute), exporters: exporters.map(absolute) };
}

/** The files, links and submodules whose changes git would show. Outside a repository there are none. */
export async function pathsInGit(folder: string): Promise<string[]> {
  const top = await repositoryOf(folder).catch(() => undefined);
  if (top === undefined) return [];
  return [...(await gitLines(top, 'ls-files', '-z')), ...(await untrackedIn(top))].map((path) => resolve(top, path));
}

/** Whether git would pass over a file or a folder that appeared at this path. */
export function isIgnoredByGit(folder: string, path: string): Promise<boolean> {
  return gitLines(folder, 'check-ignore', '--', path, `${path}/`).then(
    () => true,
    () => false,
  );
}
