import { readFileSync } from 'node:fs';
import { parseXml } from '@rgrove/parse-xml';
import fc from 'fast-check';
import { junitXml, xunitXml } from '#src/report/junit.js';
import { xmlSafe } from '#src/report/xml-text.js';
import { reportsOf, result, stamp } from './results.js';

const childrenOf = (element, name) => element.children.filter((child) => child.name && (!name || child.name === name));
const casesOf = (xml) => childrenOf(parseXml(xml).root).flatMap((suite) => childrenOf(suite, 'testcase'));

const results = [
  result('a/cached', 'PASS', { cached: true, seconds: 1.5, log: 'built' }),
  result('a/wrong', 'FAIL', { message: 'unexpected output', diff: '-1\n+2', log: 'ran', seconds: 0.25 }),
  result('b/broken', 'ERROR', { message: 'no tool', log: 'looked' }),
  result('b/known', 'XFAIL'),
  result('b/large', 'SKIP', { message: 'large test' }),
  result('b/mended', 'XPASS'),
  result('sentinel', 'XPASS', { failsRun: true }),
];

test('each group is a suite whose totals match its cases, cached ones included', () => {
  const { root } = parseXml(junitXml(results, { problems: [], stamp }));
  expect({ ...root.attributes }).toEqual({ name: 'nx-ada', time: '1.750', errors: '1', failures: '2', tests: '7' });
  const timestamp = '2027-01-02T03:04:05';
  expect(childrenOf(root).map(({ attributes }) => ({ ...attributes }))).toEqual([
    { name: 'a', time: '1.750', errors: '0', failures: '1', skipped: '0', tests: '2', timestamp },
    { name: 'b', time: '0.000', errors: '1', failures: '0', skipped: '2', tests: '4', timestamp },
    { name: 'nx-ada', time: '0.000', errors: '0', failures: '1', skipped: '0', tests: '1', timestamp },
  ]);
  const cases = casesOf(junitXml(results, { problems: [], stamp }));
  for (const { attributes } of cases) expect(Object.keys(attributes)).toEqual(['name', 'classname', 'time']);
  expect(cases.map((each) => childrenOf(each)[0].name)).toEqual([
    'system-out',
    'failure',
    'error',
    'skipped',
    'skipped',
    'system-out',
    'failure',
  ]);
  expect(childrenOf(cases[1], 'failure')[0].text).toBe('unexpected output\n-1\n+2');
});

test('a run that fails with no failed test is an error', () => {
  const [, last] = casesOf(junitXml([result('a/fine')], { problems: ['Shard 2/3 is missing.'], stamp }));
  expect(childrenOf(last, 'error')[0].attributes.message).toBe('Shard 2/3 is missing.');
});

test("upstream's form has one suite, and each test's folder", () => {
  const xml = xunitXml(results, (folder) => `../${folder}`, stamp);
  expect(childrenOf(parseXml(xml).root)).toMatchObject([{ attributes: { name: 'Untitled testsuite', tests: '7' } }]);
  const wrong = casesOf(xml)[1];
  expect(wrong.attributes.file).toBe('../tests/a/wrong');
  expect(childrenOf(wrong).map(({ name, text }) => [name, text])).toEqual([
    ['failure', ''],
    ['system-out', 'ran\n-1\n+2'],
  ]);
});

test('any text stays text', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 4 }),
    fc.constantFrom('<', '&amp;', ']]>', '"', "'", '\0', '\x1b', '\ud800', '\uffff', '</failure>', 'true', '$&'),
  );
  const text = fc.array(piece, { minLength: 1 }).map((pieces) => `x${pieces.join('')}x`);
  fc.assert(
    fc.property(text, (given) => {
      const [only] = casesOf(
        junitXml([result('t', 'FAIL', { name: given, message: given, log: given })], { problems: [], stamp }),
      );
      expect(only.attributes.name).toBe(xmlSafe(given).replaceAll(/[\t\n]/g, ' '));
      expect(childrenOf(only, 'system-out')[0].text).toBe(xmlSafe(given));
    }),
    { seed: 1 },
  );
});

test('a huge log is cut in the middle', () => {
  const log = `first${'.'.repeat(5_000_000)}last`;
  const xml = readFileSync(reportsOf([result('t', 'PASS', { log })])('junit.xml'), 'utf8');
  expect(xml.replaceAll(/\.{9,}/g, '')).toContain('first\n[4000009 characters left out]\nlast');
});
