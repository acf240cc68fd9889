import XMLBuilder from 'fast-xml-builder';
import { remember } from '../files/memo.js';
import { plainResult, type Status, type TestResult } from './result.js';
import { faultText } from './routines.js';
import { groupOf, type RunFacts } from './run-report.js';
import type { Stamp } from './stamp.js';
import { xmlSafe } from './xml-text.js';

const UPSTREAM_SUITE = 'Untitled testsuite';
const CHILD: Partial<Record<Status, string>> = { FAIL: 'failure', ERROR: 'error', XFAIL: 'skipped', SKIP: 'skipped' };

const childOf = ({ status, failsRun }: TestResult): string | undefined =>
  CHILD[status] ?? (failsRun ? 'failure' : undefined);

function totalsOf(name: string, results: readonly TestResult[]): Record<string, unknown> {
  const count = (child: string): number => results.filter((result) => childOf(result) === child).length;
  return {
    '@_name': xmlSafe(name),
    '@_time': results.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3),
    '@_errors': count('error'),
    '@_failures': count('failure'),
    '@_skipped': count('skipped'),
    '@_tests': results.length,
  };
}

/** `ofFailure` is what the `failure` or `error` element holds beside its message. */
function testcaseOf(suite: string, result: TestResult, ofFailure: object, output: (string | undefined)[]): object {
  const child = childOf(result);
  const message = result.message && { '@_message': xmlSafe(result.message) };
  return {
    '@_name': xmlSafe(result.name),
    '@_classname': xmlSafe(suite),
    '@_time': result.seconds.toFixed(3),
    ...(child && { [child]: { ...message, ...(child !== 'skipped' && ofFailure) } }),
    'system-out': xmlSafe(output.filter(Boolean).join('\n')),
  };
}

/** The schema's time stamp has no fraction and no zone. It is in UTC. */
function stampFields({ madeAt, commit }: Stamp): object {
  const properties = commit && { properties: { property: { '@_name': 'commit', '@_value': commit } } };
  return { '@_timestamp': madeAt.slice(0, 'yyyy-mm-ddThh:mm:ss'.length), ...properties };
}

function documentOf(testsuites: object): string {
  return new XMLBuilder({ ignoreAttributes: false, format: true, suppressBooleanAttributes: false }).build({
    '?xml': { '@_version': '1.0', '@_encoding': 'UTF-8' },
    testsuites,
  });
}

/** The routines of a suite stand in for their test, unless they do not tell its verdict. */
function testcasesOf(result: TestResult): TestResult[] {
  const { routines = [], status } = result;
  const cases = routines.map((routine, index): TestResult => {
    const failure = status === 'XFAIL' ? 'XFAIL' : 'FAIL';
    const hasPassed = routine.verdict === 'passed';
    const identity = { ...result, name: `${result.name}: ${routine.name}` };
    return {
      ...plainResult(identity, hasPassed ? 'PASS' : failure, faultText(routine)),
      seconds: routine.seconds,
      // The log is of the whole suite, so only the first has it, and it is no routine's evidence.
      output: index === 0 ? result.log : undefined,
    };
  });
  const isTold = cases.some((each) => each.status === status);
  return isTold ? cases : [...cases, result];
}

/** A suite for each group, within the schema that Jenkins enforces. A problem of the whole run is one more error. */
export function junitXml(results: readonly TestResult[], { problems, stamp }: RunFacts): string {
  const run = { name: 'the run', folder: '', driver: '', key: '' };
  const ofRun = problems.length > 0 ? [plainResult(run, 'ERROR', problems.join('\n'))] : [];
  const all = [...results.flatMap(testcasesOf), ...ofRun];
  const groups = new Map<string, TestResult[]>();
  for (const result of all) remember(groups, groupOf(result) || 'nx-ada', () => []).push(result);
  const testsuite = [...groups].map(([group, members]) => ({
    ...totalsOf(group, members),
    ...stampFields(stamp),
    testcase: members.map((result) => {
      // CI services show a failure's text, and few of them its output.
      const evidence = [result.message, result.diff ?? result.log].filter(Boolean).join('\n');
      const ofFailure = { '@_type': result.status, '#text': xmlSafe(evidence) };
      return testcaseOf(group, result, ofFailure, [result.log, result.output]);
    }),
  }));
  return documentOf({ ...totalsOf('nx-ada', all), '@_skipped': undefined, testsuite });
}

/** Upstream's form. `pathOf` gives a test's directory as it should be written. */
export function xunitXml(results: readonly TestResult[], pathOf: (folder: string) => string, stamp: Stamp): string {
  const totals = totalsOf(UPSTREAM_SUITE, results);
  const testcase = results.map((result) => ({
    ...testcaseOf(UPSTREAM_SUITE, result, { '@_type': 'error' }, [result.log, result.diff]),
    '@_file': xmlSafe(pathOf(result.folder)),
  }));
  return documentOf({ ...totals, testsuite: { ...totals, ...stampFields(stamp), testcase } });
}

export const isXunit = (bytes: Buffer | undefined): boolean =>
  bytes?.includes(`<testsuites name="${UPSTREAM_SUITE}"`) ?? false;
