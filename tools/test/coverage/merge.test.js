import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseXml } from '@rgrove/parse-xml';
import fc from 'fast-check';
import { readXmlReport } from '#src/coverage/gnatcov/xml-report.js';
import { FileMerger } from '#src/coverage/merge.js';
import { PartsWriter } from '#src/coverage/parts-folder.js';
import { readThresholds } from '#src/coverage/thresholds.js';
import { measuresOf, totalsOf } from '#src/coverage/totals.js';
import { filesUnder } from '#src/files/walk.js';
import { hasBrowser, openBrowser } from '../support/browser.js';
import { fixtures, tempFolder } from '../support/folders.js';
import { TestWorkspace } from '../support/workspace.js';
import { GCOV, gnatcovLines, gnatcovTotals, lcovLines, recorded, recordedReports, report } from './support.js';

const DECISION = { backEnd: 'gnatcov', level: 'stmt+decision' };
const MCDC = { ...DECISION, level: 'stmt+mcdc' };
const passed = (name) => ({ name, status: 'PASS', message: '', failsRun: false });

/** A folder of parts, from the recorded report of each test. */
function partsOf(reports, { method = DECISION, digest = 'same', folder = 'lib', test = passed } = {}) {
  const path = tempFolder();
  const writer = new PartsWriter(path);
  const sources = {};
  for (const [name, recording] of Object.entries(reports)) {
    const files = Object.fromEntries(readXmlReport(join(recorded, recording)));
    for (const file of Object.keys(files))
      sources[file] = {
        path: `${folder}/${file}`,
        digest,
        text: readFileSync(join(recorded, 'sample/lib/src', file), 'utf8'),
      };
    writer.addTest({ ...test(name), coverage: { ...method, files } });
  }
  writer.close({ ...method, sources, problems: [] });
  return path;
}

function editedRecording(edit) {
  const folder = join(recorded, 'decision-merged');
  return tempFolder(
    Object.fromEntries(filesUnder(folder).map((name) => [name, edit(readFileSync(join(folder, name), 'latin1'))])),
  );
}

describe('the recorded reports of two tests', () => {
  const own = join(recorded, 'decision-merged');
  const workspace = new TestWorkspace();
  let outcome;
  beforeAll(async () => {
    outcome = await report(workspace, [
      partsOf({ t1: 'decision-t1' }),
      partsOf({ t2: 'decision-t2', again: 'decision-t2' }),
    ]);
  });

  test("merge to the totals of gnatcov's own merge", () => {
    expect(outcome.summary.total).toEqual(gnatcovTotals(own));
    expect(outcome.summary.total.statements).toMatchObject({ total: 39, covered: 28, exempted: 5 });
    expect(outcome.problems).toEqual([]);
  });

  test.each([
    ['covered', ['+']],
    ['partial', ['!']],
    ['missed', ['-']],
    ['exempted', ['*', '#']],
  ])("mark as %s the lines that gnatcov's own merge does", (state, marks) => {
    const marked = Object.keys(outcome.summary.files).flatMap((path) => {
      const name = path.slice('lib/'.length);
      const rows = workspace
        .read(`sparklib-report/${name}.html`)
        .matchAll(new RegExp(`id="L(\\d+)"[^>]*title="${state}"`, 'g'));
      return [...rows].map(([, line]) => `${name}:${line}`);
    });
    expect(marked.length).toBeGreaterThan(0);
    expect(marked.sort()).toEqual(marks.flatMap((mark) => gnatcovLines(own, mark)).sort());
  });

  test('leave exempted lines out of lcov, and mark them in the JSON', () => {
    expect(lcovLines(workspace, false).sort()).toEqual(gnatcovLines(own, '-').sort());
    const { statementMap } = JSON.parse(workspace.read('sparklib-report/coverage-final.json'))[
      workspace.path('lib/calc.adb')
    ];
    expect(Object.values(statementMap).flatMap(({ skip, start }) => (skip ? [start.line] : []))).toEqual([
      43, 44, 54, 55, 57,
    ]);
  });

  test('name the tests that add nothing', () => {
    expect(outcome.lines).toContain('Add no coverage of their own: t2, again');
  });
});

function totalsOfReport(folder) {
  const files = [...readXmlReport(folder).values()].map((measured) => {
    const merger = new FileMerger({});
    merger.add(measured);
    return merger.result();
  });
  return Object.fromEntries(measuresOf(MCDC).map((measure) => [measure, totalsOf(files, measure)]));
}

test("an MC/DC report gives gnatcov's totals", () => {
  expect(totalsOfReport(join(recorded, 'mcdc-merged'))).toEqual(gnatcovTotals(join(recorded, 'mcdc-merged')));
});

test('what gnatcov could not instrument is shown apart from what was missed', async () => {
  const folder = join(recordedReports(26), 'undetermined');
  const parts = tempFolder();
  const writer = new PartsWriter(parts);
  writer.addTest({ ...passed('t'), coverage: { files: Object.fromEntries(readXmlReport(folder)) } });
  const text = readFileSync(join(fixtures, 'gnatcov-26/undetermined/odd.ads'), 'utf8');
  writer.close({ ...DECISION, sources: { 'odd.ads': { path: 'odd.ads', text } }, problems: [] });
  const workspace = new TestWorkspace();
  const { lines, problems } = await report(workspace, [parts], { threshold: '100' });
  expect(totalsOfReport(folder)).toEqual(gnatcovTotals(folder));
  expect(totalsOfReport(folder).conditions).toMatchObject({ covered: 1, missed: 1, undetermined: 4 });
  expect(lines.join('\n')).toContain('3/5 (2 not instrumented)');
  expect(problems).toEqual([expect.stringContaining('statements is 60.0%')]);
  expect(workspace.read('sparklib-report/odd.ads.html')).toMatch(/id="L6".*title="undetermined".*was not instrumented/);
});

test("an expression function is one statement, though its place depends on gnatcov's version of Ada", () => {
  const gap = fc.array(fc.constantFrom(' ', '\t', '(', '\n', '\r\n', '-- (a) b\n'), { maxLength: 6 });
  const end = (text) => {
    const lines = text.split('\n');
    return [
      lines.length,
      [...lines.at(-1)].reduce((at, each) => (each === '\t' ? at + 8 - ((at - 1) % 8) : at + 1), 1),
    ];
  };
  const property = fc.property(gap, fc.constantFrom('', '   ', '\t', ' \t '), (pieces, indent) => {
    const head = `A := 1;\n${indent}function F return T is `;
    const merger = new FileMerger({ text: `${head}(${pieces.join('')}X); B := 2;` });
    const add = (before, hits) => merger.add({ obligations: [['statement', ...end(before), 9, 9, hits]], exempt: [] });
    add(head, 0);
    add(`${head}(${pieces.join('')}`, 1);
    add(`${head}(${pieces.join('')}X); `, 0);
    expect(merger.result().tallies.map(({ hits }) => hits)).toEqual([1, 0]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('whole paths, no @exempted and control characters in the source change nothing', () => {
  const later = editedRecording((xml) =>
    xml
      .replaceAll(/ exempted="\w+"/g, '')
      .replaceAll(/(<source file|<file name)="/g, '$1="/some/where/')
      .replaceAll(' src="', ' src="\f'),
  );
  expect(readXmlReport(later)).toEqual(readXmlReport(join(recorded, 'decision-merged')));
});

test('a source that gnatcov left out of its report is an error', () => {
  const folder = editedRecording((xml) => xml.replace(/<xi:include[^>]*"calc.adb.xml"\/>/, ''));
  expect(() => readXmlReport(folder)).toThrow('no details for calc.adb');
});

test('an obligation is covered by exactly the tests that hit it, in any order', () => {
  const part = fc.uniqueArray(fc.tuple(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 3 }), fc.nat(2)), {
    selector: ([line, column]) => `${line}:${column}`,
  });
  const merge = (parts) => {
    const merger = new FileMerger({});
    for (const [index, found] of parts) {
      const obligations = found.map(([line, column, hits]) => ['statement', line, column, line, column, hits]);
      merger.add({ obligations, exempt: [] }, 1n << BigInt(index));
    }
    return merger.result().tallies;
  };
  const property = fc.property(fc.array(part, { maxLength: 70 }), (parts) => {
    const tallies = merge(parts.entries());
    expect(merge([...parts.entries()].reverse())).toEqual(tallies);
    for (const { line, column, tests } of tallies) {
      const hit = parts.map((found) => found.some((each) => each[0] === line && each[1] === column && each[2] > 0));
      expect(parts.map((_, index) => ((tests >> BigInt(index)) & 1n) === 1n)).toEqual(hit);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

describe('parts that do not belong together are refused', () => {
  const merge = (options) =>
    report(new TestWorkspace(), [partsOf({ t1: 'decision-t1' }), partsOf({ t2: 'decision-t2' }, options)]);

  test('of other sources', () => expect(merge({ digest: 'other' })).rejects.toThrow('another version of lib/calc.adb'));
  test('of another back end', () => expect(merge({ method: GCOV })).rejects.toThrow('measured by gcov'));
  test('with a part gone', async () => {
    const folder = partsOf({ t1: 'decision-t1' });
    rmSync(join(folder, 'test-0.json'));
    await expect(report(new TestWorkspace(), [folder])).rejects.toThrow('test-0.json is missing');
  });
});

test('thresholds fail the run, and leave the report whole', async () => {
  const parts = [partsOf({ both: 'decision-merged' })];
  const run = (threshold) => report(new TestWorkspace(), parts, { threshold });
  expect((await run('statements:82, decisions:60')).problems).toEqual([]);
  expect(await run('61')).toMatchObject({
    problems: ['The coverage of decisions is 60.0%, under the threshold of 61%.'],
    summary: { partial: false },
  });
  expect(() => readThresholds('decisions:50', GCOV)).toThrow('gcov measures lines, not decisions');
  for (const text of ['101', 'high', '', 'true'])
    expect(() => readThresholds(text, GCOV)).toThrow('expected a percentage');
});

test('names and messages stay text', async () => {
  const workspace = new TestWorkspace({}, undefined, 'a&b');
  const test = (name) => ({ name, status: 'FAIL', message: '<script>', failsRun: true });
  await report(workspace, [partsOf({ '<img>': 'decision-t1' }, { folder: 'x<y>&"z', test })]);
  for (const page of ['index.html', 'calc.adb.html']) {
    expect(workspace.read(`sparklib-report/${page}`)).toContain('&lt;img&gt;: FAIL: &lt;script&gt;');
    expect(workspace.read(`sparklib-report/${page}`)).not.toMatch(/<img>|<y>|<script>/);
  }
  expect(JSON.stringify(parseXml(workspace.read('sparklib-report/cobertura-coverage.xml')))).toContain(
    'x<y>&\\"z/calc.adb',
  );
});

test('the summary and every page say when and on which commit they were made', async () => {
  const workspace = new TestWorkspace();
  await workspace.commit();
  const before = Date.now();
  const { summary } = await report(workspace, [partsOf({ t1: 'decision-t1' })]);
  expect(summary.commit).toBe(await workspace.git('rev-parse', 'HEAD'));
  expect(Date.parse(summary.madeAt)).toBeGreaterThanOrEqual(before);
  for (const page of ['index.html', 'calc.adb.html'])
    expect(workspace.read(`sparklib-report/${page}`)).toContain(
      `Made at ${summary.madeAt} on commit ${summary.commit}`,
    );
});

test("a folder of the user's is not erased", async () => {
  const workspace = new TestWorkspace({ 'sparklib-report/mine.txt': 'mine' });
  await expect(report(workspace, [partsOf({ t1: 'decision-t1' })])).rejects.toThrow('did not make');
  expect(workspace.read('sparklib-report/mine.txt')).toBe('mine');
});

(hasBrowser ? test : test.skip)('a line that many tests cover names all of them on a click', async () => {
  const workspace = new TestWorkspace();
  const names = ['a', 'b', 'c', 'd', 'e'];
  await report(workspace, [
    partsOf(Object.fromEntries(names.map((name) => [name, name === 'b' ? 'decision-t2' : 'decision-t1']))),
  ]);
  const browser = await openBrowser();
  try {
    const { page } = await browser.open(workspace.path('sparklib-report/calc.adb.html'));
    await page.locator('#L6').getByRole('button', { name: '+1 more' }).click();
    expect(await page.locator('#L6 .tests').innerText()).toBe('a, c, d, e');
  } finally {
    await browser.close();
  }
});
