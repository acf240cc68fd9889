// Reports which lines of tools/src ran, from the V8 coverage in the folder that it is given, and fails below the floor.
// A line may run in its compiled module or in the bundle, so both are traced back by their source maps, word by word.
// V8's ranges alone would not do: code that the bundle leaves out lies in no range, and would count as covered.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import libCoverage from 'istanbul-lib-coverage';
import libReport from 'istanbul-lib-report';
import reports from 'istanbul-reports';

const FLOOR = 90;
/** These run in a browser or in the build, where nothing is measured. */
const UNMEASURED = /^(report\/page\/browser\/|nx\/write-manifests\.ts$)/;
/** The bundle has none of these, so they are not counted. */
const LINKAGE = /^(import |export (\*|\{))/;

/** A compiled file, with a flag for each of its characters that says whether it ran. */
function readScript(path, mapPath) {
  const text = readFileSync(path, 'utf8');
  return { path, mapPath, text, ran: new Uint8Array(text.length) };
}

/** The count of a range holds for all of it but the ranges inside it. */
function addExecution({ ran }, functions) {
  const ranges = functions.flatMap((each) => each.ranges);
  const now = new Uint8Array(ran.length);
  ranges.sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset);
  for (const { startOffset, endOffset, count } of ranges) now.fill(count > 0 ? 1 : 0, startOffset, endOffset);
  for (let offset = 0; offset < ran.length; offset++) ran[offset] |= now[offset];
}

/** Each word of a script that comes from a source: its file and line, and whether it ran. */
function* wordsOf({ text, mapPath, ran }) {
  const map = new SourceMap(JSON.parse(readFileSync(mapPath, 'utf8')));
  let start = 0;
  for (const [row, line] of text.split('\n').entries()) {
    for (const { 0: word, index } of line.matchAll(/[\w$]+|['"`]/g)) {
      const { generatedLine, generatedColumn, originalSource, originalLine } = map.findEntry(row, index);
      if (generatedLine !== row || generatedColumn !== index || !originalSource || word === 'export') continue;
      const file = resolve(dirname(mapPath), originalSource);
      yield { file, line: originalLine + 1, hasRun: ran[start + index] === 1, isLinkage: LINKAGE.test(line) };
    }
    start += line.length + 1;
  }
}

function fileCoverage(path, lines) {
  const entries = [...lines].sort(([a], [b]) => a - b);
  const statementMap = entries.map(([line]) => ({ start: { line, column: 0 }, end: { line, column: Infinity } }));
  const counts = entries.map(([, hasRun]) => Number(hasRun));
  return { path, statementMap: { ...statementMap }, s: { ...counts }, fnMap: {}, f: {}, branchMap: {}, b: {} };
}

const sources = readdirSync('tools/src', { recursive: true }).filter(
  (path) => path.endsWith('.ts') && !UNMEASURED.test(path),
);
const modules = sources
  .map((path) => resolve('dist', path.replace(/\.ts$/, '.js')))
  .map((path) => readScript(path, `${path}.map`));
const bundle = readdirSync('dist/bundle').map((name) =>
  readScript(resolve('dist/bundle', name), resolve('dist/bundle-maps', `${name}.map`)),
);
const scripts = new Map([...modules, ...bundle].map((script) => [script.path, script]));

const [folder] = process.argv.slice(2);
for (const name of existsSync(folder) ? readdirSync(folder) : []) {
  let result;
  try {
    ({ result } = JSON.parse(readFileSync(join(folder, name), 'utf8')));
  } catch {
    // Tests kill processes, some of them while they write this file.
    continue;
  }
  for (const { url, functions } of result) {
    const script = scripts.get(url.startsWith('file:') ? fileURLToPath(url) : url);
    if (script) addExecution(script, functions);
  }
}

// The modules say which lines hold code. The bundle can only add to those that ran.
const linesByFile = new Map(sources.map((path) => [resolve('tools/src', path), new Map()]));
for (const script of modules) {
  for (const { file, line, hasRun, isLinkage } of wordsOf(script)) {
    const lines = linesByFile.get(file);
    if (!isLinkage) lines.set(line, lines.get(line) || hasRun);
  }
}
for (const script of bundle) {
  for (const { file, line, hasRun } of wordsOf(script)) {
    const lines = linesByFile.get(file);
    if (hasRun && lines?.has(line)) lines.set(line, true);
  }
}

const coverageMap = libCoverage.createCoverageMap();
for (const [path, lines] of linesByFile) if (lines.size > 0) coverageMap.addFileCoverage(fileCoverage(path, lines));
reports.create('html').execute(libReport.createContext({ dir: 'coverage', coverageMap }));
const { covered, total, pct } = coverageMap.getCoverageSummary().lines;
console.log(`${covered} of ${total} lines ran (${pct}%). See coverage/index.html.`);
if (!(pct >= FLOOR)) {
  console.error(`That is below the floor of ${FLOOR}%.`);
  process.exitCode = 1;
}
