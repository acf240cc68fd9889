import { isExternallyBuilt } from '../ada/project.js';
import { tokenize, type Token } from '../ada/tokens.js';
import { TestError } from '../errors.js';
import type { TestRun } from '../steps/test-run.js';
import { declarationOf, stagedSources } from './sources.js';

/** Arguments for gprbuild that undo a library's -gnatp, which only a later switch can. */
export const CHECKS_ON = ['-cargs:Ada', '-gnat-p', '-gargs'];

const TURNS_OFF =
  /^\( (ignore|disable) |[(,] (assertion|pre|post|precondition|postcondition|type_invariant|invariant|contract_cases|(static_|dynamic_)?predicate|default_initial_condition) (' class )?(=>|,) (ignore|disable) /;

function turnsContractsOff(tokens: readonly Token[]): boolean {
  return tokens.some(({ value }, index) => {
    if (!/^(assertion|check)_policy$/.test(value) || tokens[index - 1]?.value !== 'pragma') return false;
    const words = tokens.slice(index + 1, index + 200).map((token) => token.value);
    return TURNS_OFF.test(words.slice(0, words.indexOf(';')).join(' '));
  });
}

/** The project compiles everything with -gnata, which a pragma overrides and a ready-made library never sees. */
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
  const own = { name: 'test.yaml', tokens: tokenize(declarations), isConfiguration: true };
  for (const source of [own, ...stagedSources(run)].filter(({ tokens }) => turnsContractsOff(tokens))) {
    if (source.isConfiguration || units.some((unit) => declarationOf(source, unit) >= 0)) {
      throw new TestError(
        `Assertions are off: a policy pragma in ${source.name} ignores contracts, so no case could fail them. ` +
          'Make the policy Check, or choose a scenario that does.',
      );
    }
    run.findings.notes.push(`A policy pragma in ${source.name} turns contracts off there.`);
  }
}
