import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { which } from '../support/conditions.js';
import { tempFolder } from '../support/folders.js';
import { each } from '../support/workspace.js';
import {
  filesIn,
  gnatcovFiles,
  measure,
  recordedReports,
  report,
  sampleClient,
  sampleLibrary,
  sampleWorkspace,
  usePlayedGnatcov,
} from './support.js';

const at = (level) => ({ backEnd: 'gnatcov', level });
const MCDC = at('stmt+mcdc');

function editParts(folder, edit) {
  for (const name of readdirSync(folder).filter((file) => file.endsWith('.json'))) {
    const part = JSON.parse(readFileSync(join(folder, name), 'utf8'));
    edit(part);
    writeFileSync(join(folder, name), JSON.stringify(part));
  }
}

// With the real tool, the same tests show that the stand-in is true to it.
describe.each([
  { tool: 'the recordings of 23', release: 23 },
  { tool: 'the recordings of 26', release: 26 },
  ...(which('gnatcov') ? [{ tool: 'the real gnatcov', release: 26, isReal: true }] : []),
])('with $tool', ({ release, isReal }) => {
  const reports = recordedReports(release);
  const recordedFiles = (level, clients) => gnatcovFiles(join(reports, level, clients));
  // One store saves setting up the runtime again.
  const base = tempFolder();
  function open(files, name) {
    const workspace = Object.assign(sampleWorkspace(files, name), { base });
    if (!isReal) usePlayedGnatcov(workspace, release, reports);
    return workspace;
  }

  test.each(['stmt', 'stmt+decision'])("each file has gnatcov's figures at the level %s", async (level) => {
    const workspace = open();
    const { results, folder } = await measure(workspace, at(level));
    expect(each(results, 'status')).toEqual({ t1: 'PASS', t2: 'PASS' });
    const { summary, problems } = await report(workspace, [folder]);
    expect(problems).toEqual([]);
    expect(filesIn(summary, 'lib/')).toEqual(recordedFiles(level, 't1+t2'));
  });

  describe('MC/DC', () => {
    const [here, elsewhere] = [open(), open(sampleClient('t3'), 'elsewhere')];
    const folders = {};
    const merge = (...clients) =>
      report(
        here,
        clients.map((client) => folders[client]),
      );
    beforeAll(async () => {
      for (const [client, workspace] of Object.entries({ t1: here, t2: elsewhere, t3: elsewhere }))
        folders[client] = (await measure(workspace, MCDC, { only: [client] })).folder;
    });

    // gnatcov's reports on t2 and t3 alone are the same.
    test.each(['t2', 't3'])('pairs the traces of t1 with those of %s, from another checkout', async (client) => {
      expect(filesIn((await merge('t1', client)).summary, 'lib/')).toEqual(recordedFiles('stmt+mcdc', `t1+${client}`));
    });

    test('a test that a pair needs is not redundant', async () => {
      const { lines, summary } = await merge('t1', 't2', 't3');
      expect(lines).toContain('Add no coverage of their own: t3');
      expect(summary.tests.slice(1).map(({ own }) => own)).toEqual([1, 0]);
      expect(here.read('sparklib-report/index.html')).toContain('MC/DC needs it for 1 of the conditions');
    });

    test('what a test keeps holds no path of its machine', () => {
      const [{ traces, units }] = here.record('t1').attachments.coverage.builds;
      for (const packed of [...traces, ...units.map(({ sid }) => sid)])
        expect(Buffer.from(packed, 'base64').toString('latin1')).not.toMatch(/nx-ada-test-/);
    });

    test('parts in the form of 0.2.0, with traces but no builds, give the same figures', async () => {
      const { folder } = await measure(here, MCDC);
      editParts(folder, (part) => {
        if (part.version) part.version = 1;
        const { builds, ...coverage } = part.coverage ?? {};
        if (builds) part.coverage = { ...coverage, traces: builds[0].traces };
      });
      expect(filesIn((await report(here, [folder])).summary, 'lib/')).toEqual(recordedFiles('stmt+mcdc', 't1+t2'));
    });
  });

  test('two libraries with the same units are each credited with their own tests', async () => {
    const libraries = { mylib: { project: 'lib/mylib.gpr' }, twin: { project: 'twin/twin.gpr' } };
    const workspace = open({
      'workspace.json': JSON.stringify({ libraries }),
      ...sampleLibrary('twin', 'twin'),
      ...sampleClient('t2', 'twin'),
      ...sampleClient('t3'),
    });
    const { summary, problems } = await report(workspace, [(await measure(workspace, MCDC)).folder]);
    expect(problems).toEqual([]);
    expect(filesIn(summary, 'lib/')).toEqual(recordedFiles('stmt+mcdc', 't1+t3'));
    expect(filesIn(summary, 'twin/')).toEqual(recordedFiles('stmt+mcdc', 't2'));
  });

  test('a unit that does not compile makes the report partial, though no test reaches it', async () => {
    const workspace = open();
    workspace.edit('lib/src/never_linked.adb', 'return X', 'return "X"');
    const { summary, problems } = await report(workspace, [(await measure(workspace, at('stmt'))).folder]);
    expect(summary.partial).toBe(true);
    expect(problems).toEqual([expect.stringMatching(/The library mylib [^]*never_linked\.adb:\d+/)]);
  });
});
