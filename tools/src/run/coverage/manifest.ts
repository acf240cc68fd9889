import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UsageError } from '../../errors.js';
import type { Entry } from '../../plan/catalogue.js';
import { selectListed } from '../../suite/select.js';
import type { Workspace } from '../../suite/workspace.js';

const MANIFEST = 'coverage.manifest';

/** The tests that the manifest lists. With no manifest, all that run programs. */
export function manifestEntries({ root, testsRoot }: Workspace, entries: readonly Entry[], given?: string): Entry[] {
  const tests = entries.filter(({ library }) => library === undefined);
  const file =
    given === undefined
      ? [root, testsRoot].map((folder) => join(folder, MANIFEST)).find(existsSync)
      : resolve(root, given);
  const listed =
    file === undefined
      ? undefined
      : new Set(
          selectListed(
            tests.map(({ test }) => test),
            file,
          ),
        );
  const chosen = tests.filter(({ test, targets, runnable }) =>
    listed ? listed.has(test) : targets.includes('test') && !runnable?.driver.mustFail,
  );
  if (chosen.length === 0)
    throw new UsageError(
      `${file ? `${file} lists no test` : 'No test runs a program'}, so there is no coverage to report.`,
    );
  return chosen;
}
