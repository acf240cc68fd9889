import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { remember } from '../files/memo.js';
import type { Gap } from './assurance.js';
import { pathInRepository } from './repository.js';
import type { TestResult } from './result.js';
import type { RunFacts } from './run-report.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

interface Finding {
  check: Gap;
  tests: [TestResult, ...TestResult[]];
}

/** A check that several tests report is one finding. */
function findingsOf(results: readonly TestResult[]): Finding[] {
  const findings = new Map<string, Finding>();
  for (const test of results) {
    for (const check of test.proof?.gaps ?? []) {
      const id = JSON.stringify([check.file, check.line, check.column, check.message]);
      const { tests } = remember(findings, id, (): Finding => ({ check, tests: [test] }));
      if (tests.at(-1) !== test) tests.push(test);
    }
  }
  return [...findings.values()];
}

/** The message without names, values and hints, such as "overflow check might fail". */
function kindOf({ message }: Gap): string {
  const [head = ''] = message
    .replace(/^\w+: /, '')
    .replaceAll(/"[^"]*"/g, '')
    .split(/[,[(]/, 1);
  return (head.toLowerCase().match(/[a-z]+/g) ?? ['unproved', 'check']).join(' ');
}

const ruleIdOf = (kind: string): string => kind.replaceAll(' ', '-');

/** In a message, brackets make a link and braces a placeholder. */
const plainText = (text: string): string => text.replaceAll(/[\\[\]]/g, '\\$&').replaceAll(/[{}]/g, '$&$&');

/** The unproved checks of a run as SARIF 2.1.0, with paths from the top of the repository. */
export function sarifLog(results: readonly TestResult[], { root, problems }: RunFacts): object {
  const findings = findingsOf(results);
  const prefix = pathInRepository(root);
  const isOurs = new Map<string, boolean>();
  const locationOf = (path: string, line: number, column: number): object => ({
    physicalLocation: {
      artifactLocation: {
        uri: join(prefix, path).split('/').map(encodeURIComponent).join('/'),
        uriBaseId: '%SRCROOT%',
      },
      region: { startLine: Math.max(1, line), startColumn: Math.max(1, column) },
    },
  });
  const resultOf = ({ check, tests }: Finding): object => {
    const { file, line, column, message } = check;
    const failed = tests.filter(({ failsRun }) => failsRun);
    // A check in an installed library has no line in the repository, so it is shown at its test.
    const isHere = remember(isOurs, file, () => !isAbsolute(file) && existsSync(join(root, file)));
    const names = (failed.length > 0 ? failed : tests).map(({ name }) => name).join(', ');
    const text =
      `${isHere ? '' : `${file}:${line}:${column}: `}${message}. ` +
      `${failed.length > 0 ? 'Failing' : 'Expected by'}: ${names}.`;
    return {
      ruleId: ruleIdOf(kindOf(check)),
      level: failed.length > 0 ? 'error' : 'note',
      message: { text: plainText(text) },
      locations: [
        isHere ? locationOf(file, line, column) : locationOf(join((failed[0] ?? tests[0]).folder, 'test.yaml'), 1, 1),
      ],
    };
  };
  const rules = [...new Set(findings.map(({ check }) => kindOf(check)))].sort().map((kind) => ({
    id: ruleIdOf(kind),
    shortDescription: { text: `Not proved: ${kind}` },
  }));
  const executionSuccessful = problems.length === 0 && results.every(({ status }) => status !== 'ERROR');
  return {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'nx-ada', rules } },
        invocations: [{ executionSuccessful }],
        results: findings.map(resultOf),
      },
    ],
  };
}
