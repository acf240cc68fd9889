import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { remember } from '../files/memo.js';
import { gapEntriesOf, type GapEntry } from './assurance-tally.js';
import { explanationsOf, placeText, STANDING_TITLES } from './assurance-words.js';
import type { Gap } from './assurance.js';
import { pathInRepository } from './repository.js';
import type { TestResult } from './result.js';
import type { RunFacts } from './run-report.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

const slugOf = (text: string): string => (text.toLowerCase().match(/[a-z0-9]+/g) ?? ['other']).join('-');

const ruleIdOf = ({ standing, kind }: Gap): string => `${slugOf(standing)}/${slugOf(kind)}`;

/** In a message, brackets make a link and braces a placeholder. */
const plainText = (text: string): string => text.replaceAll(/[\\[\]]/g, '\\$&').replaceAll(/[{}]/g, '$&$&');

function rulesOf(gaps: readonly Gap[]): object[] {
  const titles = new Map(gaps.map((gap) => [ruleIdOf(gap), `${STANDING_TITLES[gap.standing]}: ${gap.kind}`]));
  return [...titles.keys()].sort().map((id) => ({ id, shortDescription: { text: titles.get(id) } }));
}

function textOf({ gap, tests, isError }: GapEntry<TestResult>): string {
  const verdict = isError ? 'Failing' : gap.isNew ? 'New in' : 'Expected by';
  const head = `${STANDING_TITLES[gap.standing]} in ${gap.subprogram || gap.unit}: ${gap.message}`;
  return [head, ...explanationsOf(gap), `${verdict}: ${tests.map(({ name }) => name).join(', ')}.`].join('\n');
}

/** SARIF wants this list on every result or on none. Viewers hide what is accepted, so a new one is not. */
function suppressionsOf({ standing, reason, isNew }: Gap): object[] {
  if (standing !== 'justified') return [];
  return [{ kind: 'inSource', status: isNew ? 'underReview' : 'accepted', justification: reason }];
}

function logicalLocationOf({ unit, subprogram }: Gap): object {
  return { fullyQualifiedName: subprogram || unit, kind: subprogram ? 'function' : 'module' };
}

/** The gaps in the proofs of a run as SARIF 2.1.0, with paths from the top of the repository. */
export function sarifLog(results: readonly TestResult[], { root, problems, stamp }: RunFacts): object {
  const entries = gapEntriesOf(results);
  const prefix = pathInRepository(root);
  const isOurs = new Map<string, boolean>();
  const physicalLocationOf = ({ file, line, column }: Pick<Gap, 'file' | 'line' | 'column'>): object => ({
    artifactLocation: {
      uri: join(prefix, file).split('/').map(encodeURIComponent).join('/'),
      uriBaseId: '%SRCROOT%',
    },
    region: { startLine: Math.max(1, line), startColumn: Math.max(1, column) },
  });
  const resultOf = (entry: GapEntry<TestResult>): object => {
    const { gap, tests, isError } = entry;
    const { file, unit, reason, counterexample } = gap;
    // A gap in an installed library has no line in the repository, so it is shown at its test.
    const isHere = remember(isOurs, file, () => file !== '' && !isAbsolute(file) && existsSync(join(root, file)));
    const place = isHere ? gap : { file: join(tests[0].folder, 'test.yaml'), line: 1, column: 1 };
    return {
      ruleId: ruleIdOf(gap),
      level: isError ? 'error' : 'note',
      baselineState: gap.isNew ? 'new' : 'unchanged',
      message: { text: plainText(`${isHere ? '' : `${placeText(gap)}: `}${textOf(entry)}`) },
      locations: [{ physicalLocation: physicalLocationOf(place), logicalLocations: [logicalLocationOf(gap)] }],
      suppressions: suppressionsOf(gap),
      properties: { unit, reason, counterexample },
    };
  };
  const rules = rulesOf(entries.map(({ gap }) => gap));
  const executionSuccessful = problems.length === 0 && results.every(({ status }) => status !== 'ERROR');
  return {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'nx-ada', rules } },
        invocations: [{ executionSuccessful, endTimeUtc: stamp.madeAt, properties: { commit: stamp.commit } }],
        results: entries.map(resultOf),
      },
    ],
  };
}
