import fc from 'fast-check';
import { adaVersionOf } from '#src/coverage/gnatcov/ada-version.js';

const project = (attributes = {}) => ({ folder: '/p', attributes: new Map(Object.entries(attributes)) });
const DEFAULT = 'compiler.default_switches(ada)';

function versionOf(own, { root = {}, pragmas = '', sources = ['src/A.adb'] } = {}) {
  const tree = { read: (path) => (path === '/p/p.adc' ? { bytes: Buffer.from(pragmas) } : undefined) };
  return adaVersionOf(tree, project(root), project(own), sources);
}

test('the last switch for a version decides, among any others', () => {
  const years = {
    '-gnat83': 1983,
    '-gnat95': 1995,
    '-gnat05': 2005,
    '-gnat2012': 2012,
    '-gnat2022': 2022,
    '-gnatX': 2022,
  };
  const words = fc.array(
    fc.constantFrom(...Object.keys(years), '-gnata', '-gnatx', '-gnaty95', '-O2', '-gnat', '2022'),
  );
  const property = fc.property(words, (switches) => {
    expect(versionOf({ [DEFAULT]: switches })).toBe(years[switches.findLast((word) => word in years)] ?? 2012);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a file's own switches replace the project's, and the oldest file decides", () => {
  const own = { [DEFAULT]: ['-gnat2022'], 'compiler.switches(b*.adb)': ['-gnat05'], 'compiler.switches(a.adb)': [] };
  expect(['c.adb', 'A.adb', 'b1.adb'].map((file) => versionOf(own, { sources: [file, 'c.ads'] }))).toEqual([
    2022, 2012, 2005,
  ]);
});

test("the main project's global switches come last, and a configuration pragma after those", () => {
  const root = { 'builder.global_compilation_switches(ada)': ['-gnat2022'] };
  expect(versionOf({ [DEFAULT]: ['-gnat95'] }, { root })).toBe(2022);
  const own = { 'compiler.local_configuration_pragmas': 'p.adc' };
  expect(versionOf(own, { root, pragmas: 'pragma Ada_2005; -- pragma Ada_95;' })).toBe(2005);
});
