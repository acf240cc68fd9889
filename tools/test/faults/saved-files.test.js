import { comparedLines } from '#src/baseline/normalise.js';
import { decodeText } from '#src/files/read.js';
import { manifestEntries } from '#src/run/coverage/manifest.js';
import { selectListed } from '#src/suite/select.js';
import { readTestOpt } from '#src/suite/test-opt.js';
import { readTestYaml } from '#src/suite/test-yaml.js';
import { loadWorkspace } from '#src/suite/workspace.js';
import { tempFolder } from '../support/folders.js';

const TESTS = ['a/b', 'café', 'other'].map((path) => ({ path, name: path.replace('/', '__') }));
const LIST = '# why\na/b\ncafé\n';
const listed = TESTS.slice(0, 2);
const baseline = (style) => (bytes) => comparedLines(decodeText(bytes, 'test.out'), style);

function readManifest(bytes) {
  const workspace = loadWorkspace(tempFolder({ 'coverage.manifest': bytes }));
  const entries = TESTS.map((test) => ({ test }));
  return manifestEntries(workspace, entries).map(({ test }) => test);
}

describe.each([
  [
    'test.yaml',
    'driver: exec\nargs:\n  - café\n',
    (bytes) => readTestYaml(bytes, 'test.yaml').fields,
    { driver: 'exec', args: ['café'] },
  ],
  [
    'workspace.json',
    '{\n  // why\n  "tests": "café"\n}\n',
    (bytes) => loadWorkspace(tempFolder({ 'workspace.json': bytes })).tests,
    'café',
  ],
  [
    'test.opt',
    'ALL XFAIL café\n',
    (bytes) => readTestOpt(decodeText(bytes, 'test.opt'), 'test.opt', () => false).message,
    'café',
  ],
  ...['proof', 'build', 'program'].map((style) => ['test.out', 'a\ncafé\n', baseline(style), ['a', 'café']]),
  ['list', LIST, (bytes) => selectListed(TESTS, `${tempFolder({ list: bytes })}/list`), listed],
  ['coverage.manifest', LIST, readManifest, listed],
])('%s (%#)', (name, text, read, meaning) => {
  test('means the same with a byte order mark, CRLF, or any number of final line ends', () => {
    for (const saved of [text, `\ufeff${text}`, text.replaceAll('\n', '\r\n'), text.trimEnd(), `${text}\n\n`])
      expect(read(Buffer.from(saved))).toEqual(meaning);
  });

  test('in another encoding is refused by name', () => {
    for (const saved of [Buffer.from(text, 'latin1'), Buffer.from(`\ufeff${text}`, 'utf16le')])
      expect(() => read(saved)).toThrow(`${name} is not UTF-8 text`);
  });
});
