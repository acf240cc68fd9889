import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { readAli } from '#src/ada/ali.js';
import { readExpression } from '#src/ada/expression.js';
import { readUnitSpec } from '#src/ada/package-spec.js';
import { libraryItemOf } from '#src/ada/program-units.js';
import { ProjectReader } from '#src/ada/project-reader.js';
import { sparkClaimOf } from '#src/ada/spark-mode.js';
import { tokenize } from '#src/ada/tokens.js';
import { readScos } from '#src/coverage/gcov/scos.js';
import { driverOf } from '#src/drivers/table.js';
import { TestError, UsageError } from '#src/errors.js';
import { inputOf } from '#src/files/input-file.js';
import { filesUnder } from '#src/files/walk.js';
import { readPatch } from '#src/mutate/patches.js';
import { readPerfReport } from '#src/perf/benchmark-series.js';
import { readDurations } from '#src/report/shards/durations.js';
import { readSession } from '#src/sessions/session-xml.js';
import { selectListed } from '#src/suite/select.js';
import { readTestOpt } from '#src/suite/test-opt.js';
import { readSettings, readTestYaml } from '#src/suite/test-yaml.js';
import { loadWorkspace } from '#src/suite/workspace.js';
import { readVersion } from '#src/toolchain/gnatprove.js';
import { readSExpressions } from '#src/toolchain/z3.js';
import { fixtures, repository, tempFolder } from '../support/folders.js';

const textOf = (...path) => readFileSync(join(...path), 'utf8');
const samplesIn = (folder, name) =>
  filesUnder(join(repository, folder)).flatMap((path) => (name.test(path) ? textOf(repository, folder, path) : []));

const STRAY = [
  ...'()[]{}<>"\'#&*!|:;,.-=\\\n\r\t\0 é\ufeff',
  '--',
  '- ',
  ': ',
  'end',
  'is',
  '99999999999',
  '__proto__',
];

/** A sample with stretches cut out, repeated from elsewhere, or replaced by stray characters. */
function damaged(samples) {
  const edit = fc.tuple(fc.nat(), fc.nat(12), fc.oneof(fc.nat(), fc.constantFrom('', ...STRAY)));
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 4 })).map(([sample, edits]) =>
    edits.reduce((text, [place, length, filler]) => {
      const at = (number) => number % (text.length + 1);
      const put = typeof filler === 'string' ? filler : text.slice(at(filler), at(filler) + 20);
      return text.slice(0, at(place)) + put + text.slice(at(place) + length);
    }, sample),
  );
}

const RUNS = { seed: 1, numRuns: 300 };
const folder = tempFolder();

function saved(text, name = 'input') {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

function readYaml(text) {
  const yaml = readTestYaml(Buffer.from(text), 'input');
  return readSettings(yaml, driverOf({ yaml, driver: String(yaml.fields.driver) }).schema);
}

function readProject(text) {
  const find = (name) => (name === 'top' ? { path: '/top.gpr', file: inputOf(text) } : undefined);
  return new ProjectReader({ find, external: () => undefined }).read('top', '/');
}

const SOURCES = filesUnder(join(repository, 'libs/sample/src'))
  .filter((name) => /\.ad[sb]$/.test(name))
  .map((name) => `libs/sample/src/${name}`)
  .map((label) => ({ label, path: label, text: textOf(repository, label) }));
const CSV = 'group,test,benchmark,cycles_per_ns,round_cycles,round_crowding\ng,t,"b, c",3.1,10 11,1 1\n';

test.each([
  ['test.yaml', samplesIn('tests', /test\.yaml$/), readYaml],
  [
    'workspace.json',
    [textOf(repository, 'workspace.json')],
    (text) => loadWorkspace(join(saved(text, 'workspace.json'), '..')),
  ],
  ['test.opt', samplesIn('tests', /test\.opt$/), (text) => readTestOpt(text, 'input', () => true)],
  ['a test list', ['# why\na/b\na__b\n'], (text) => selectListed([{ name: 'a__b', path: 'a/b' }], saved(text))],
  ['a session', samplesIn('tests', /why3session\.xml$/), (text) => readSession(text, 'input')],
  ['a patch', samplesIn('tests/faults', /\.patch$/), (text) => readPatch(saved(text), SOURCES)],
  ['a performance report', [CSV], (text) => readPerfReport(saved(text))],
  ['durations', ['{"tests": [{"name": "a", "seconds": 1.5}]}'], (text) => readDurations(saved(text))],
])('%s, however damaged, is read or refused by name', (_, samples, read) => {
  samples.forEach((sample) => read(sample));
  const readsOrRefuses = (text) => {
    try {
      read(text);
    } catch (error) {
      if (!(error instanceof TestError || error instanceof UsageError)) throw error;
      expect(error.message).toMatch(/input|workspace\.json/);
    }
  };
  fc.assert(fc.property(damaged(samples), readsOrRefuses), RUNS);
});

const ALI = 'U p%b\tp.adb\tc2 NE\nD "/a b/p.adc"\t2001 00\nC 1 p.adb\nCS o3:4-3:9 Ppre:4:4-4:9\nCs >S3:4 I5:4-5:9\n';
const EXPRESSIONS = [
  "(if X in 1 .. 16#F#E2 | 7 then abs F (Y, Z)'Old elsif not B then -2 ** 3 else T'(1)) >= 1_0 and then C",
];

// The real tools judge these texts, so our reading of them must never be what stops a test.
test.each([
  ['a specification', samplesIn('libs', /\.ads$/), (text) => readUnitSpec(tokenize(text))],
  ['a claim of SPARK_Mode', samplesIn('libs/sample', /\.ads$/), (text) => sparkClaimOf(inputOf(text))],
  ['a body', samplesIn('libs/sample', /\.adb$/), (text) => libraryItemOf(inputOf(text)) ?? {}],
  ['an expression', EXPRESSIONS, readExpression],
  ['a project', samplesIn('libs', /\.gpr$/), readProject],
  ['an .ali file', [ALI], (text) => [readAli(text), readScos(text)]],
  ["gnatprove's version", [textOf(fixtures, 'gnatprove-14/version/stdout.txt')], readVersion],
  ["Z3's answer", ['sat\n((x (- 5)) (|a b| #x0f) (error "a ""b"""))'], readSExpressions],
])('%s, however damaged, is read to its end', (_, samples, read) => {
  fc.assert(
    fc.property(damaged(samples), (text) => typeof read(text) === 'object'),
    RUNS,
  );
});
