import { readFileSync } from 'node:fs';
import { join } from 'node:path';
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

/** The library and the two clients that gnatcov's reports were recorded on. */
export function sampleWorkspace(more = {}, name = undefined) {
  const sample = join(recorded, 'sample');
  const files = filesUnder(sample).map((path) => [
    path.startsWith('lib') ? path : join('tests', path),
    readFileSync(join(sample, path), 'utf8').replace('../lib/mylib.gpr', 'mylib'),
  ]);
  const yaml = { 'tests/t1/test.yaml': 'driver: exec', 'tests/t2/test.yaml': 'driver: exec' };
  const config = { libraries: { mylib: { project: 'lib/mylib.gpr' } } };
  return new TestWorkspace({ ...Object.fromEntries(files), ...yaml, ...more }, config, name);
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
  const [overall] = readFileSync(join(folder, 'index.xml'), 'utf8').split('<file ');
  const names = { Stmt: 'statements', Decision: 'decisions', MCDC: 'conditions' };
  const blocks = [...overall.matchAll(/<obligation_stats kind="(\w+)">(.*?)<\/obligation_stats>/gs)];
  return Object.fromEntries(
    blocks.map(([, kind, metrics]) => {
      const count = (name) => Number(new RegExp(`kind="${name}" count="(\\d+)"`).exec(metrics)[1]);
      const totals = {
        total: count('total_obligations_of_relevance'),
        covered: count('fully_covered'),
        partial: count('partially_covered'),
        missed: count('not_covered') + count('undetermined_coverage'),
        exempted: count('exempted') + count('exempted_no_violation'),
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
