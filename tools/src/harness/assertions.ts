import { join } from 'node:path';
import { assertionFacts, withDependents, type AssertionFacts } from '../ada/assertion-facts.js';
import { isExternallyBuilt } from '../ada/project.js';
import { TokenCursor } from '../ada/token-cursor.js';
import { tokenize } from '../ada/tokens.js';
import { TestError } from '../errors.js';
import { packageRoot } from '../files/paths.js';
import { fewOf } from '../report/console.js';
import type { TestRun } from '../steps/test-run.js';
import { declarationOf, stagedSources, type StagedSource } from './sources.js';

/** Arguments for gprbuild that undo a library's -gnatp, which only a later switch can. */
export const CHECKS_ON = ['-cargs:Ada', '-gnat-p', '-gargs'];

/** Arguments for gprbuild that give it a file of our pragmas. Objects hold its path, so it is not the test's copy. */
export const pragmaArgs = (file: string): string[] => [
  '-cargs:Ada',
  `-gnatec=${join(packageRoot, 'libs', 'harness', file)}`,
  '-gargs',
];

/** Makes unset scalars invalid, and checks discrete values as they are used. */
export const UNSET_READS_FAIL = [...pragmaArgs('nx_unset.adc'), '-cargs:Ada', '-gnatVoirst', '-gargs'];

const overridden = new WeakSet<TestRun>();

/** Arguments for gprbuild that turn on the contracts which `requireAssertions` found off. */
export function policyArgs(run: TestRun): string[] {
  return overridden.has(run) ? pragmaArgs('nx_policies.adc') : [];
}

type Source = StagedSource & AssertionFacts;

const namesOf = (sources: readonly Source[]): string => fewOf(sources.map(({ name }) => name));

/** The specs of a unit: its own and, for an instance or a renaming, those of the unit that it stands for. */
function specsOf(sources: readonly Source[], unit: string, seen: readonly string[] = []): Source[] {
  if (seen.includes(unit)) return [];
  return sources.flatMap((source) => {
    const position = declarationOf(source, unit);
    if (position < 0) return [];
    const cursor = new TokenCursor(source.tokens, position + 1);
    cursor.name();
    const isAlias = cursor.accept('renames') || (cursor.accept('is') && cursor.accept('new'));
    return [source, ...(isAlias ? specsOf(sources, cursor.name(), [...seen, unit]) : [])];
  });
}

/**
 * The project compiles everything with -gnata, which a pragma overrides and a ready-made library never sees.
 * A policy in the spec of a unit under test is then ignored. Any other that hides its contracts is refused.
 */
export function requireAssertions(run: TestRun, units: readonly string[], declarations = ''): void {
  const { files, projects } = run.tree;
  const readyMade = [...files.values()].find(
    ({ isSource, project }) => isSource && isExternallyBuilt(projects.ownerOf(project)),
  );
  if (readyMade) {
    throw new TestError(
      `The project ${readyMade.project.name} is externally built, so its assertions may be off. ` +
        'Name a project in workspace.json that builds it from its sources.',
    );
  }
  const own = { name: 'test.yaml', text: declarations, tokens: tokenize(declarations), isConfiguration: true };
  const sources = [own, ...stagedSources(run)].map((source): Source => ({
    ...source,
    ...assertionFacts(source.tokens),
  }));
  const tested = new Set([...sources.slice(0, 1), ...units.flatMap((unit) => specsOf(sources, unit))]);
  const levels = sources.flatMap((source) => source.levels);
  const neverRun = withDependents(['static'], levels);

  const isLax = (source: Source): boolean => source.ignoresContracts && !source.isConfiguration;
  if ([...tested].some(isLax)) overridden.add(run);

  for (const source of sources) {
    if (overridden.has(run) && isLax(source) && !source.ignoresContractPragma) continue;
    const declared = source.ignoredNames.filter((name) => levels.some(([level]) => level === name));
    const off = withDependents(declared, levels);
    const losesContracts = ({ contractLevels }: Source): boolean =>
      contractLevels.some((level) => off.has(level) && !neverRun.has(level));
    const governed = source.isConfiguration ? sources : [source];
    const losers = source.ignoresContracts ? governed : governed.filter(losesContracts);
    if (losers.some((loser) => tested.has(loser))) {
      const which = source.ignoresContracts ? 'contracts' : `the contracts of the level ${declared.join(', ')}`;
      throw new TestError(
        `Assertions are off: a policy pragma in ${source.name} ignores ${which}, so no case could fail them. ` +
          'Make the policy Check, or choose a scenario that does.',
      );
    }
    if (losers.length > 0)
      run.note(
        `A policy pragma in ${source.name} turns contracts off ${source.isConfiguration ? `in ${namesOf(losers)}` : 'there'}.`,
      );
  }

  // No switch or pragma can turn these on, so there is nothing to refuse.
  const unchecked = [...new Set([...tested, ...sources])].filter(({ contractLevels }) =>
    contractLevels.some((level) => neverRun.has(level)),
  );
  if (unchecked.length > 0) run.note(`Not checked: the static contracts in ${namesOf(unchecked)}, which never run.`);
}
