import { dirname, join, relative } from 'node:path';
import { tablesIn, type Crate } from '../alire/manifest.js';
import { shellLine } from '../process/quote.js';
import type { Omission } from './first-test.js';
import { isForeign, pathsMatching, soundsLikeTest, type RepositoryFiles } from './repository.js';

const AS_SCRIPT = 'If it checks more than the tests above, add a test with "driver: script".';

/** The commands that `alr test` runs for a crate, but for those that only build and run its programs. */
function testCommandsOf({ fields }: Crate): string[] {
  const tables = [...tablesIn(fields.test), ...tablesIn(fields.actions).filter(({ type }) => type === 'test')];
  return tables.flatMap(({ command }) => {
    const words = Array.isArray(command) ? command.filter((word) => typeof word === 'string') : [];
    return words.length === 0 || /^(alr|gprbuild)$|(^|\/)bin\//.test(words[0] ?? '') ? [] : shellLine(words);
  });
}

/** The scripts and commands that look like tests. What they need cannot be told from outside. */
export function otherRunners(repository: RepositoryFiles, crates: readonly Crate[]): Omission[] {
  const scripts = pathsMatching(repository, /\.(sh|bash|bats|py|pl)$/).filter(
    (path) =>
      soundsLikeTest(path) &&
      !isForeign(repository, path) &&
      // Those are parts of the test folders, which have a line of their own.
      !repository.folders.get(dirname(path))?.includes('test.yaml'),
  );
  return [
    ...scripts.map((subject) => ({ subject, reason: 'it is a script', next: AS_SCRIPT })),
    ...crates.flatMap((crate) =>
      testCommandsOf(crate).map((command) => ({
        subject: `"${command}" of ${join(relative(repository.root, crate.folder), 'alire.toml')}`,
        reason: 'it is a command of "alr test"',
        next: AS_SCRIPT,
      })),
    ),
  ];
}
