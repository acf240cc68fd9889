import { TestError } from '../../errors.js';
import type { Code } from '../../harness/code.js';
import { replayChoices } from '../../harness/inputs/input-code.js';
import { standAloneMain, type ExportedCase } from '../../harness/stand-alone.js';
import { contextFor } from '../../harness/values/types-of-test.js';
import type { TestRun } from '../../steps/test-run.js';
import { describeFailure } from './check-subject.js';
import { examineSubject } from './examine.js';
import { listingOf, type AdaLine } from './listing.js';
import type { ContractSettings } from './settings.js';
import { readSubject } from './subject.js';

/** Each declaration opens a block, which the end closes. */
function statementsOf(lines: readonly AdaLine[]): Code {
  return [
    lines.map(({ text, isDeclaration, raises, draws }) => [
      draws ? replayChoices(draws.map(({ value }) => value)) : [],
      isDeclaration
        ? `   declare ${text} begin`
        : raises
          ? `   begin ${text} exception when others => null; end;`
          : `   ${text}`,
    ]),
    `   null;${' end;'.repeat(lines.filter(({ isDeclaration }) => isDeclaration).length)}`,
  ];
}

/** Runs the test again, and writes the shrunk failure of one subprogram. */
export async function exportFailure(settings: ContractSettings, run: TestRun, words: string[]): Promise<ExportedCase> {
  const subject = await readSubject(run, settings);
  const [name = '', number = '1'] = words;
  const { failures, shrunk } = await examineSubject(run, settings, subject, name);
  const failure = shrunk[Number(number) - 1];
  if (!failure) {
    const names = [...new Set(failures.map(({ operation }) => operation.name))].join(', ');
    throw new TestError(
      names
        ? `There is no failure "${words.join(' ')}". These subprograms fail: ${names}.`
        : 'No subprogram fails, so there is no case.',
    );
  }
  const lines = listingOf(subject, failure);
  const texts = lines.map(({ text }) => text);
  const hasGenerator = lines.some(({ draws }) => draws);
  return {
    description: describeFailure(run, subject, failure).join('\n'),
    main: standAloneMain(run, settings, {
      context: [hasGenerator ? 'with Arbitrary.Choices;' : [], contextFor(subject.types, texts)],
      declarations: [
        hasGenerator ? `   use ${subject.home.name};` : [],
        [...subject.values.scalars].filter((type) => type.includes('.')).map((type) => `   use all type ${type};`),
      ],
      statements: statementsOf(lines),
    }),
  };
}
