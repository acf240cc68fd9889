import { join, resolve } from 'node:path';
import { escape } from 'html-escaper';
import libCoverage, { type FileCoverageData, type Range } from 'istanbul-lib-coverage';
import libReport, { type Context, type ContentWriter, type ReportNode, type XmlWriter } from 'istanbul-lib-report';
import reports from 'istanbul-reports';
import { jsonText, resetOwnFolder, writeFile } from '../../files/write.js';
import { xmlSafe } from '../../report/xml-text.js';
import type { MergedFile, Tally } from '../merge.js';
import { decisionsOf, measuresOf, ownCoverage, totalsOf } from '../totals.js';
import { SCRIPT, COVERAGE_STYLE } from './html-assets.js';
import { indexPage, sourcePages, type StampedCoverage } from './html-pages.js';

const byNumber = <T>(values: readonly T[]): Record<string, T> => Object.fromEntries(values.entries());

function istanbulFile(path: string, file: MergedFile): FileCoverageData {
  // Istanbul's columns start at 0.
  const rangeOf = ({ line, column, endLine, endColumn }: Tally): Range => ({
    start: { line, column: column - 1 },
    end: { line: endLine, column: endColumn },
    ...(file.exempt.has(line) && { skip: true }),
  });
  const statements = file.tallies.filter(({ kind }) => kind === 'line' || kind === 'statement');
  const decisions = decisionsOf(file);
  return {
    path,
    statementMap: byNumber(statements.map(rangeOf)),
    s: byNumber(statements.map(({ hits }) => hits)),
    branchMap: byNumber(
      decisions.map((outcomes) => ({
        type: 'if',
        line: outcomes[0].line,
        loc: rangeOf(outcomes[0]),
        locations: outcomes.map(rangeOf),
      })),
    ),
    b: byNumber(decisions.map((outcomes) => outcomes.map(({ hits }) => hits))),
    fnMap: {},
    f: {},
  };
}

function contextFor(dir: string, root: string, files: readonly MergedFile[]): Context {
  const coverageMap = libCoverage.createCoverageMap();
  for (const file of files) coverageMap.addFileCoverage(istanbulFile(resolve(root, file.path), file));
  return libReport.createContext({ dir, coverageMap });
}

/** Istanbul's own pages would show 100% for the functions and branches that were not measured, and no tests. */
function writeHtml(context: Context, root: string, merged: StampedCoverage): void {
  const files = new Map(merged.files.map((file) => [resolve(root, file.path), file]));
  const pages = new Map<MergedFile, string>();
  const sourcePage = sourcePages(merged);
  const write = (path: string, content: string): void => {
    const writer = context.writer.writeFile(path);
    writer.println(content);
    writer.close();
  };
  const onDetail = (visited: unknown): void => {
    const node = visited as ReportNode;
    const file = files.get(node.getFileCoverage().path);
    const page = `${node.getQualifiedName()}.html`;
    if (!file) return;
    pages.set(file, page);
    write(page, sourcePage(file, '../'.repeat(page.split('/').length - 1)));
  };
  context.getTree('flat').visit(context.getVisitor({ onDetail }), context);
  write('index.html', indexPage(merged, pages));
  write('report.css', COVERAGE_STYLE);
  write('report.js', `const TESTS = ${JSON.stringify(merged.tests.map(({ name }) => name))};${SCRIPT}`);
}

/** Istanbul's Cobertura writer does not escape paths. */
function escapingPaths(context: Context): Context {
  const getXMLWriter = (content: ContentWriter): XmlWriter => {
    const println = content.println.bind(content);
    content.println = (line) => println(xmlSafe(line));
    const xml = (context as unknown as { getXMLWriter: Context['getXmlWriter'] }).getXMLWriter(content);
    const [openTag, inlineTag] = [xml.openTag.bind(xml), xml.inlineTag.bind(xml)];
    xml.openTag = (name, attributes?: { filename?: string }) =>
      openTag(name, attributes?.filename ? { ...attributes, filename: escape(attributes.filename) } : attributes);
    xml.inlineTag = (name, attributes, text) => inlineTag(name, attributes, text && escape(text));
    return xml;
  };
  return Object.assign(Object.create(context) as Context, { getXMLWriter });
}

function summaryOf(merged: StampedCoverage): object {
  const { backEnd, level, problems, files, tests, stamp } = merged;
  const totals = (chosen: readonly MergedFile[]): object =>
    Object.fromEntries(measuresOf(merged).map((measure) => [measure, totalsOf(chosen, measure)]));
  const own = ownCoverage(merged);
  return {
    ...{ version: 1, ...stamp, backEnd, level, partial: problems.length > 0, problems, total: totals(files) },
    files: Object.fromEntries(files.map((file) => [file.path, totals([file])])),
    tests: tests.map(({ name, status, isMeasured }, at) => ({ name, status, own: isMeasured ? own[at] : null })),
  };
}

/** Replaces the report in `folder`. `root` is the workspace, which the paths of the files start from. */
export function writeReport(folder: string, root: string, merged: StampedCoverage): void {
  resetOwnFolder(folder);
  const whole = contextFor(folder, root, merged.files);
  writeHtml(whole, root, merged);
  reports.create('json').execute(whole);
  // These formats cannot say "exempted", so they leave it out, as gnatcov's own Cobertura does.
  const required = merged.files.map((file) => ({
    ...file,
    tallies: file.tallies.filter(({ line }) => !file.exempt.has(line)),
  }));
  const context = contextFor(folder, root, required);
  reports.create('lcovonly', { projectRoot: root }).execute(context);
  reports.create('cobertura', { projectRoot: root }).execute(escapingPaths(context));
  writeFile(join(folder, 'summary.json'), jsonText(summaryOf(merged)));
}
