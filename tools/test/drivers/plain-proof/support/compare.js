import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { tempFolder } from '../../../support/folders.js';
import { TestWorkspace } from '../../../support/workspace.js';
import { readSparkFiles } from './spark-files.js';

/** What only one of two lists has, counting repeats. */
function differences(what, plain, ours) {
  const extra = [...ours];
  const missing = plain.filter((item) => !extra.includes(item) || !extra.splice(extra.indexOf(item), 1));
  return [
    ...missing.map((item) => `${what}: expected ${item}`),
    ...extra.map((item) => `${what}: did not expect ${item}`),
  ];
}

const all = (items, field) => items.flatMap((item) => item[field]);
const siteText = ({ unit, entity, file, line, column }) => `${unit} ${entity} ${file}:${line}:${column}`;
const checkText = (check) => `${siteText(check)} ${check.rule} ${check.outcome} ${check.provers}`;
const kindOf = (rule) => rule.replace('VC_', '').replaceAll('_', ' ').toLowerCase();
const withOutcome = (units, wanted) => all(units, 'checks').filter(({ outcome }) => outcome === wanted);
const gapsOf = (results) => results.flatMap(({ proof }) => proof?.gaps ?? []);

/** Plain gnatprove on a copy of the user's tree. Its `units` are those of the project's own sources. */
async function provePlainly({ files, plainFiles }, subject, env) {
  const root = tempFolder({ ...files, ...plainFiles });
  const args = ['-P', subject.project, '-U', '-k', '--output=oneline', ...subject.switches];
  const { all: output, failed } = await execa('gnatprove', args, { cwd: root, env, all: true, reject: false });
  const units = readSparkFiles(subject.folders.map((folder) => join(root, folder)));
  // Two runs that both stop at a slip in the generated Ada would agree, and show nothing.
  if (all(units, 'checks').length === 0 || (failed && !units.some(({ hasWarning }) => hasWarning)))
    throw new Error(`Plain gnatprove did not prove ${subject.project}:\n${output}`);
  // An extending project's file hides the one that it inherits, and comes later.
  const pathOf = (file) => Object.keys(files).findLast((path) => basename(path) === file) ?? file;
  const isOwn = (file) => subject.folders.some((folder) => pathOf(file).startsWith(`${folder}/`));
  // gnatprove pads a column to two digits.
  return { units, output: output.replaceAll(/:0(\d:)/g, ':$1'), failed, pathOf, isOwn, leftOut: subject.leftOut };
}

function compareChecks(units, results) {
  const folders = results.flatMap(({ ran }) => (ran ? [ran.keptIn, `${ran.keptIn}.libraries`] : []));
  const ours = readSparkFiles(folders.filter((folder) => existsSync(folder)));
  return differences('check', all(units, 'checks').map(checkText), all(ours, 'checks').map(checkText));
}

/** An assumption in an inlined subprogram is in the report once for each call, but is one assumption. */
const assumptionsOf = (units) => [...new Map(all(units, 'assumptions').map((site) => [siteText(site), site])).values()];

function compareGaps(plain, results) {
  const text = (site, standing, kind) => `${siteText(site)} ${standing} (${kind})`;
  const withPath = (site) => ({ ...site, file: plain.pathOf(site.file) });
  const open = all(plain.units, 'checks').filter(({ outcome }) => outcome !== 'proved');
  const gaps = gapsOf(results).filter(({ standing }) => standing !== 'not_analysed');
  const unprinted = gaps
    .filter(({ standing }) => standing === 'unproved')
    .map(({ file, line, column, message }) => `${basename(file)}:${line}:${column}: ${message.split(' [')[0]}`)
    .filter((message) => !plain.output.includes(message));
  return [
    ...differences(
      'gap',
      [
        ...open.map((check) => text(withPath(check), check.outcome, kindOf(check.rule))),
        ...assumptionsOf(plain.units).map((site) => text(withPath(site), 'assumed', 'pragma Assume')),
      ],
      gaps.map((gap) => text({ ...gap, entity: gap.subprogram }, gap.standing, gap.kind)),
    ),
    ...differences('message', [], unprinted),
  ];
}

/** Each body outside SPARK and each unit that a mode cut short must be reported, and nothing that was proved. */
function compareUnanalysed({ units, leftOut }, results) {
  const gaps = gapsOf(results).filter(({ standing }) => standing === 'not_analysed');
  const named = all(gaps, 'subprogram');
  const stopped = units.filter(({ stoppedByMode }) => stoppedByMode);
  const analysed = units.flatMap(({ stoppedByMode, inSpark }) => (stoppedByMode ? [] : inSpark));
  return differences(
    'not analysed',
    [
      ...leftOut.filter((name) => !named.includes(name)),
      ...all(stopped, 'unit').filter((unit) => !all(gaps, 'unit').includes(unit)),
    ],
    named.filter((name) => analysed.includes(name)),
  );
}

function compareFigures({ units }, results) {
  const expected = {
    checks: all(units, 'checks').length,
    unproved: withOutcome(units, 'unproved').length,
    justified: withOutcome(units, 'justified').length,
    assumed: assumptionsOf(units).length,
    not_analysed: gapsOf(results).filter(({ standing }) => standing === 'not_analysed').length,
  };
  const total = (name) => results.reduce((sum, { counts }) => sum + (counts[name] ?? 0), 0);
  return [
    ...differences(
      'count',
      Object.entries(expected).map(([name, count]) => `${count} ${name}`),
      Object.keys(expected).map((name) => `${total(name)} ${name}`),
    ),
    ...differences(
      'proved in',
      withOutcome(units, 'proved').map(({ unit, entity }) => `${unit} ${entity}`),
      results
        .flatMap(({ proof }) => proof?.subprograms ?? [])
        .flatMap(({ unit, subprogram, proved }) => Array(proved).fill(`${unit} ${subprogram}`)),
    ),
  ];
}

/** With no ledger, whatever these units leave open in the library's own sources fails, as does any unproved check. */
function libraryStatus(plain, units) {
  const trusted = [...withOutcome(units, 'justified'), ...all(units, 'assumptions')];
  const fails =
    withOutcome(units, 'unproved').length > 0 ||
    trusted.some(({ file }) => plain.isOwn(file)) ||
    units.some(({ stoppedByMode, hasWarning }) => stoppedByMode || (hasWarning && plain.failed)) ||
    plain.leftOut.some((name) => units.some(({ unit }) => unitNameOf(unit) === parentOf(name)));
  if (fails) return 'FAIL';
  return all(units, 'checks').length > 0 ? 'PASS' : 'SKIP';
}

const parentOf = (name) => name.slice(0, name.lastIndexOf('.')).toLowerCase();

/** The Ada name of the unit that a report is named after, in any of the generator's naming schemes. */
const unitNameOf = (report) => report.replaceAll(/^The_|\.[12]$/g, '').replaceAll(/-|__/g, '.');

/** With no baseline, a client fails on any message. */
const clientStatus = ({ units }) =>
  withOutcome(units, 'unproved').length > 0 || units.some(({ hasWarning }) => hasWarning) ? 'FAIL' : 'PASS';

function compareProof(name, plain, results, statuses) {
  return [
    ...differences(
      'status',
      Object.entries(statuses).map(([test, status]) => `${test} ${status}`),
      results.map(({ name: test, status, message }) => `${test} ${status}${status === 'ERROR' ? ` ${message}` : ''}`),
    ),
    ...compareChecks(plain.units, results),
    ...compareGaps(plain, results),
    ...compareUnanalysed(plain, results),
    ...compareFigures(plain, results),
  ].map((difference) => `${name}: ${difference}`);
}

/** The entries that `accept` would write. */
const proposedEntries = (workspace, results) =>
  results
    .flatMap(({ name }) => workspace.record(name).attachments.baseline?.content?.split('\n') ?? [])
    .filter((line) => line !== '' && !line.startsWith('--'));

/** Proves a generated workspace both ways. Returns the differences, and plain gnatprove's checks. */
export async function compareWithPlain(generated) {
  const workspace = new TestWorkspace({ ...generated.files, ...generated.earlierFiles }, generated.config);
  // On one core the provers take turns, as plain gnatprove's do, so the same one proves each check.
  const options = { cores: 1, cleanup: 'none' };
  if (Object.keys(generated.earlierFiles).length > 0) {
    await workspace.run({ ...options, only: ['whole', 'client'] });
    workspace.write(generated.files);
  }
  const library = await provePlainly(generated, generated.library, workspace.env);
  const client = generated.client && (await provePlainly(generated, generated.client, workspace.env));
  const results = await workspace.run(options);
  const split = Object.values(results).filter(({ folder }) => folder === 'tests/split');
  const unitStatuses = library.units.map((unit) => [`split__${unitNameOf(unit.unit)}`, libraryStatus(library, [unit])]);
  return {
    checks: all([...library.units, ...(client?.units ?? [])], 'checks'),
    differences: [
      ...compareProof('whole', library, [results.whole], { whole: libraryStatus(library, library.units) }),
      ...compareProof('split', library, split, Object.fromEntries(unitStatuses)),
      // A run that a warning has failed proposes no ledger.
      ...(library.failed
        ? []
        : differences('split: ledger', proposedEntries(workspace, [results.whole]), proposedEntries(workspace, split))),
      ...(client ? compareProof('client', client, [results.client], { client: clientStatus(client) }) : []),
    ],
  };
}
