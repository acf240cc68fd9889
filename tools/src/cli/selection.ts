import { UsageError } from '../errors.js';
import { affectedSince } from '../nx/affected-projects.js';
import type { Entry } from '../plan/catalogue.js';
import type { Run } from '../run/run.js';
import { selectListed, selectMatching } from '../suite/select.js';
import { requireTestsRoot } from '../suite/workspace.js';
import { pick } from './options.js';

export interface SelectionOptions {
  testlist?: string;
  onlyLarge?: boolean;
  onlyReplay?: boolean;
  updateSessions?: boolean;
  withLibraries?: boolean;
  affected?: boolean;
  base?: string;
}

const hasSessions = ({ runnable }: Entry): boolean => runnable?.driver.hasSessions?.(runnable.settings) ?? false;

function selectNamed({ entries }: Run, patterns: string[], given: SelectionOptions): Entry[] {
  // As upstream has no such check, a library is compiled whole only on request.
  const tests = entries.filter(
    ({ library }) => library === undefined || given.withLibraries === true || patterns.includes(library),
  );
  const matching = patterns.length > 0 ? pick(tests, (all) => selectMatching(all, patterns, process.cwd())) : tests;
  const { testlist } = given;
  const listed = new Set(testlist === undefined ? tests : pick(tests, (all) => selectListed(all, testlist)));
  return matching.filter((entry) => {
    const { runnable, test } = entry;
    if (!listed.has(entry) || !runnable) return listed.has(entry);
    if (given.onlyLarge && !runnable.settings.large && !runnable.driver.mustFail) return false;
    if (given.updateSessions) return hasSessions(entry);
    return !given.onlyReplay || test.yaml.fields.replay !== undefined;
  });
}

/** The tests that a command line asks for. Only `--affected` may leave none. */
export async function select(run: Run, patterns: string[], given: SelectionOptions): Promise<Entry[]> {
  if (given.base !== undefined && !given.affected) throw new UsageError('--base has no use without --affected.');
  requireTestsRoot(run.workspace);
  const named = selectNamed(run, patterns, given);
  if (named.length === 0) throw new UsageError('No test is selected, so there is nothing to check.');
  if (!given.affected) return named;
  const { affected, base } = await affectedSince(run, named, given.base);
  console.error(`INFO     The changes since ${base} affect ${affected.length} of ${named.length} tests`);
  return affected;
}
