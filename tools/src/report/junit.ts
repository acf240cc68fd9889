import XMLBuilder from 'fast-xml-builder';
import type { Status, TestResult } from './result.js';
import { xmlSafe } from './xml-text.js';

const SUITE_NAME = 'Untitled testsuite';
const CHILD: Partial<Record<Status, string>> = { FAIL: 'failure', ERROR: 'error', XFAIL: 'skipped', SKIP: 'skipped' };

const childOf = ({ status, failsRun }: TestResult): string | undefined =>
  CHILD[status] ?? (failsRun ? 'failure' : undefined);

/** Upstream's xUnit form, which JUnit readers take. `pathOf` gives a test's directory as it should be written. */
export function junitXml(
  results: readonly TestResult[],
  pathOf: (folder: string) => string = (folder) => folder,
): string {
  const count = (child: string): number => results.filter((result) => childOf(result) === child).length;
  const totals = {
    '@_name': SUITE_NAME,
    '@_time': results.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3),
    '@_errors': count('error'),
    '@_failures': count('failure'),
    '@_skipped': count('skipped'),
    '@_tests': results.length,
  };
  const testcase = results.map((result) => {
    const { name, folder, seconds, message, log, diff } = result;
    const child = childOf(result);
    const attributes = {
      ...(message && { '@_message': xmlSafe(message) }),
      ...(child !== 'skipped' && { '@_type': 'error' }),
    };
    return {
      '@_name': xmlSafe(name),
      '@_classname': SUITE_NAME,
      '@_file': xmlSafe(pathOf(folder)),
      '@_time': seconds.toFixed(3),
      ...(child && { [child]: attributes }),
      'system-out': xmlSafe([log, diff].filter(Boolean).join('\n')),
    };
  });
  return new XMLBuilder({ ignoreAttributes: false, format: true, suppressBooleanAttributes: false }).build({
    '?xml': { '@_version': '1.0', '@_encoding': 'UTF-8' },
    testsuites: { ...totals, testsuite: { ...totals, testcase } },
  });
}
