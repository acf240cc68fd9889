import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execaSync } from 'execa';
import { Store } from '#src/cache/store.js';
import { reportCoverage } from '#src/coverage/report/report-coverage.js';
import { filesUnder } from '#src/files/walk.js';
import { readCatalogue } from '#src/plan/catalogue.js';
import { Planner } from '#src/plan/planner.js';
import { partsOfRun, saveParts } from '#src/run/coverage/save.js';
import { defaultRunOptions } from '#src/suite/run-options.js';
import { loadWorkspace } from '#src/suite/workspace.js';
import { fixtures, tempFolder } from '../support/folders.js';
import { TestWorkspace } from '../support/workspace.js';

export const recorded = join(fixtures, 'gnatcov-23');
export const GCOV = { level: 'stmt', backEnd: 'gcov' };

/** A part of the sample that gnatcov's reports were recorded on, as files of `folder`. `library` names its project. */
function samplePart(part, folder, library) {
  const from = join(recorded, 'sample', part);
  const renamed = (text) => text.replaceAll(/(\.\.\/lib\/)?mylib(\.gpr(?="))?/gi, library);
  return Object.fromEntries(
    filesUnder(from).map((path) => [join(folder, renamed(path)), renamed(readFileSync(join(from, path), 'utf8'))]),
  );
}

export const sampleLibrary = (folder, library) => samplePart('lib', folder, library);

export const sampleClient = (client, library = 'mylib') => ({
  ...samplePart(client, `tests/${client}`, library),
  [`tests/${client}/test.yaml`]: 'driver: exec',
});

/** The sample library, with its clients t1 and t2. */
export function sampleWorkspace(more = {}, name = undefined) {
  const files = { ...sampleLibrary('lib', 'mylib'), ...sampleClient('t1'), ...sampleClient('t2'), ...more };
  return new TestWorkspace(files, { libraries: { mylib: { project: 'lib/mylib.gpr' } } }, name);
}

/** Unpacks the XML reports of a release: a folder for each level, with one for each set of clients. */
export function recordedReports(release) {
  const folder = tempFolder();
  execaSync('tar', ['-xzf', join(fixtures, `gnatcov-${release}/reports.tar.gz`), '-C', folder]);
  return folder;
}

/** Puts a gnatcov on a workspace's PATH that plays back `reports`. */
export function usePlayedGnatcov(workspace, release, reports) {
  const words = [process.execPath, join(import.meta.dirname, 'played-gnatcov.js'), release, reports];
  workspace.addTools({ gnatcov: `#!/bin/sh\nexec '${words.join("' '")}' "$@"\n` });
}

export async function measuring(workspace, coverage) {
  const planner = await Planner.open(
    loadWorkspace(workspace.root),
    { ...defaultRunOptions(), coverage },
    workspace.env,
  );
  return { planner, store: new Store(join(workspace.base, 'store')), entries: readCatalogue(planner.libraries) };
}

/** Runs tests instrumented, without Nx, and saves their coverage to a folder. */
export async function measure(workspace, coverage, options = {}) {
  const results = await workspace.run({ coverage, ...options });
  const folder = tempFolder();
  const context = await measuring(workspace, coverage);
  const sorted = Object.keys(results).sort();
  await saveParts(
    folder,
    context,
    partsOfRun(
      context,
      sorted.map((name) => results[name]),
    ),
  );
  return { results, folder };
}

export const summaryOf = (workspace) => JSON.parse(workspace.read('sparklib-report/summary.json'));

export async function report(workspace, folders, options = {}) {
  const outcome = await reportCoverage(folders, workspace.root, { env: workspace.env, ...options });
  return { ...outcome, summary: summaryOf(workspace) };
}

/** The lines of lcov.info that were, or were not, run, as `calc.adb:10`. */
export function lcovLines(workspace, wereRun) {
  return workspace
    .read('sparklib-report/lcov.info')
    .split('end_of_record')
    .flatMap((record) => {
      const file = /^SF:.*?([^/\n]+)$/m.exec(record)?.[1];
      const lines = [...record.matchAll(/^DA:(\d+),(\d+)/gm)].filter(([, , hits]) => hits > 0 === wereRun);
      return lines.map(([, line]) => `${file}:${line}`);
    });
}

/** The totals in the index of an XML report of gnatcov, in the form of our summary. */
export function gnatcovTotals(folder) {
  return totalsIn(readFileSync(join(folder, 'index.xml'), 'utf8').split('<file ')[0]);
}

/** The same for each file that has any obligation, by its base name. */
export function gnatcovFiles(folder) {
  const files = [...readFileSync(join(folder, 'index.xml'), 'utf8').matchAll(/<file name="(.*?)">(.*?)<\/file>/gs)];
  const all = files.map(([, path, xml]) => [basename(path), totalsIn(xml)]);
  return Object.fromEntries(all.filter(([, totals]) => Object.values(totals).some(({ total }) => total > 0)));
}

/** The files of our summary that lie in `folder`, in the same form. */
export const filesIn = ({ files }, folder) =>
  Object.fromEntries(
    Object.entries(files).flatMap(([path, totals]) => (path.startsWith(folder) ? [[basename(path), totals]] : [])),
  );

function totalsIn(xml) {
  const names = { Stmt: 'statements', Decision: 'decisions', MCDC: 'conditions' };
  const blocks = [...xml.matchAll(/<obligation_stats kind="(\w+)">(.*?)<\/obligation_stats>/gs)];
  return Object.fromEntries(
    blocks.map(([, kind, metrics]) => {
      const count = (name) => Number(new RegExp(`kind="${name}" count="(\\d+)"`).exec(metrics)[1]);
      const totals = {
        total: count('total_obligations_of_relevance'),
        covered: count('fully_covered'),
        partial: count('partially_covered'),
        missed: count('not_covered'),
        undetermined: count('undetermined_coverage'),
        exempted: count('exempted') + count('exempted_no_violation') + count('exempted_undetermined_coverage'),
      };
      return [names[kind], totals];
    }),
  );
}

/** The lines that have one of gnatcov's marks in an XML report, as `calc.adb:10`. */
export function gnatcovLines(folder, mark) {
  return filesUnder(folder).flatMap((name) =>
    [...readFileSync(join(folder, name), 'utf8').matchAll(/<src_mapping coverage="(.)">\s*<src>\s*<line num="(\d+)"/g)]
      .filter(([, found]) => found === mark)
      .map(([, , line]) => `${name.replace(/\.xml$/, '')}:${line}`),
  );
}
