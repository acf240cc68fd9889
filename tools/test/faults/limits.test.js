import { mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { readXmlReport } from '#src/coverage/gnatcov/xml-report.js';
import { checks } from '../support/ada.js';
import { repository, tempFolder } from '../support/folders.js';
import { TestWorkspace } from '../support/workspace.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const yaml = (text) => ({ 'test.yaml': `driver: exec\n${text}` });
const project = (text) => ({ ...yaml(''), 'test.gpr': `project Test is ${text} end Test;` });

/** Without the limits, each of these takes minutes or all memory. So the command has a cap on both. */
async function capped(workspace) {
  const script = 'ulimit -t 60; exec "$0" --max-old-space-size=512 "$1" doctor';
  const command = [process.execPath, join(repository, 'dist/bundle/nx-ada.js')];
  const { exitCode, all } = await workspace.start('sh', ['-c', script, ...command]);
  expect(exitCode).toBe(1);
  return all;
}

/** Twelve folders that each link to all the others. */
function linkEveryWay(folder) {
  for (const from of times(12, String)) {
    mkdirSync(join(folder, from), { recursive: true });
    for (const to of times(12, String)) symlinkSync(`../${to}`, join(folder, from, to));
  }
}

const CASES = {
  keys: [yaml(`scenario:\n${times(60_000, (n) => ` k${n}: x\n`).join('')} k0: y`), /:60003: .*the key is there twice/],
  mistakes: [yaml(`args:\n${'- []\n'.repeat(5000)}`), /:3: args.0: expected text.*and 4995 more/s],
  merges: [
    yaml(`a0: &a0 {x: y}\n${times(40, (n) => `a${n + 1}: &a${n + 1} {<<: [*a${n}, *a${n}]}\n`).join('')}`),
    /: .*Excessive alias count/,
  ],
  circle: [yaml('args: &a [*a]'), /:2: .*an alias lies inside its own anchor/],
  deep: [yaml(`args: ${'['.repeat(100)}${']'.repeat(100)}`), /:2: .*beyond the limit of 100 levels/],
  deeper: [yaml(`args:\n${'- '.repeat(20_000)}x`), /:3: .*beyond the limit of 100 levels/],
  brackets: [project(`for Main use ${'('.repeat(100_000)}`), / is nested too deeply/],
  doubling: [project(`V := "a"; ${'V := V & V; '.repeat(40)}`), /.*the limit is 1000000 items or characters/],
  huge: [{ ...yaml(''), 'core.dump': '' }, /.*larger than the limit of 256 MiB/],
  crowd: [
    { ...yaml(''), ...Object.fromEntries(times(320, (n) => [`data/${n}`, ''])) },
    / is over the limit for one test/,
  ],
  mesh: [yaml(''), /.* more ways than the limit of 100/],
};

test('input past a limit is refused with its place and cause, and breaks no other test', async () => {
  const workspace = new TestWorkspace(checks('sound', 'True'));
  workspace.write({
    'tests/sound/wide.ads': `package Wide is${' '.repeat(10 ** 6)}S : String := "${'a'.repeat(10 ** 7)}"; end;`,
  });
  for (const [name, [files]] of Object.entries(CASES))
    for (const [file, content] of Object.entries(files)) workspace.write({ [`tests/${name}/${file}`]: content });
  truncateSync(workspace.path('tests/huge/core.dump'), 2 ** 32);
  times(320, (n) => symlinkSync('data', workspace.path(`tests/crowd/${n}`)));
  linkEveryWay(workspace.path('tests/mesh'));
  linkEveryWay(workspace.path('tests/between'));
  const said = await capped(workspace);
  for (const [name, [, cause]] of Object.entries({ ...CASES, between: CASES.mesh }))
    expect(said).toMatch(new RegExp(`tests/${name}[\\w./]*${cause.source}`, cause.flags));
  expect(said).toMatch(/1 can run +sound\n/);
});

test('a workspace.json that is nested without end is refused', async () => {
  const workspace = new TestWorkspace({ 'workspace.json': '['.repeat(100_000) });
  expect(await capped(workspace)).toContain('workspace.json is nested too deeply');
});

test("an entity in gnatcov's report is never expanded, nor a file that it names read", () => {
  for (const entity of ['"aaaa"', 'SYSTEM "other.xml"']) {
    const index = `<!DOCTYPE document [<!ENTITY a ${entity}>]><document>&a;</document>`;
    expect(() => readXmlReport(tempFolder({ 'index.xml': index, 'other.xml': '<a/>' }))).toThrow('entity');
  }
});
