import { FsTree, flushChanges } from 'nx/src/generators/tree';
import { testWithAunit, testWithTool } from '../support/conditions.js';
import { libraryGpr, valuePackage } from '../support/projects.js';
import { each, TestWorkspace } from '../support/workspace.js';
import { PUBLIC_DRIVERS } from '#src/drivers/table.js';
import addTest, { properties } from '#src/nx/generators/test/generator.js';

function generate(workspace, options) {
  const tree = new FsTree(workspace.root, false);
  addTest(tree, options);
  flushChanges(workspace.root, tree.listChanges());
}

async function verdictsOf(driver) {
  const workspace = new TestWorkspace();
  generate(workspace, { name: 'group/new', driver });
  return Object.values(await workspace.run()).map(({ status, message, log }) =>
    status === 'PASS' ? status : `${status} ${message}\n${log}`,
  );
}

test('every driver that a test.yaml may name has a scaffold', () => {
  const named = PUBLIC_DRIVERS.map(({ name }) => name).filter((name) => name !== 'legacy');
  expect(properties.driver.enum).toEqual(expect.arrayContaining(named));
});

test.each(['exec', 'script', 'why3', 'trace', 'expect', 'property', 'diff', 'contract'])(
  'a new %s test passes',
  async (driver) => {
    expect(await verdictsOf(driver)).toEqual(['PASS']);
  },
);

testWithAunit('a new aunit test passes', async () => {
  expect(await verdictsOf('aunit')).toEqual(['PASS']);
});

testWithTool('gnatprove').each(['proof', 'build'])('a new %s test passes', async (driver) => {
  expect(await verdictsOf(driver)).toEqual(['PASS']);
});

test('a new sentinel fails as expected', async () => {
  expect(await verdictsOf('versions')).toEqual([expect.stringMatching(/^XFAIL/)]);
});

test("through Nx, --library adds the proof of each of a library's units", async () => {
  const files = { 'l.gpr': libraryGpr('L'), 'src/p.ads': valuePackage('P', '1', [], 'with SPARK_Mode') };
  const workspace = new TestWorkspace(files, { libraries: { l: { project: 'l.gpr' } } });
  expect(await workspace.nx(['g', 'nx-ada:test', 'all', '--driver=proof', '--library=l'])).toMatchObject({
    exitCode: 0,
  });
  expect(each(await workspace.run(), 'driver')).toEqual({ all__p: 'proof' });
});

test.each([
  [{ name: '../outside' }, 'not a path under tests'],
  [{ name: '.' }, 'not a path under tests'],
  [{ name: 'old' }, 'exists already'],
  [{ name: 'old/inner' }, 'inside the test old'],
  [{ name: 'new', library: 'l' }, 'only with --driver=proof'],
  [{ name: 'new', driver: 'proof', library: 'l' }, 'no library "l"'],
])('%j is refused', (options, reason) => {
  const workspace = new TestWorkspace({ 'tests/old/test.yaml': 'driver: exec' });
  expect(() => generate(workspace, { driver: 'exec', ...options })).toThrow(reason);
});
