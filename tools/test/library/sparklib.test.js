import { join } from 'node:path';
import fc from 'fast-check';
import { rewriteForBodyMode } from '#src/library/body-mode.js';
import { checks } from '../support/ada.js';
import { tempFolder } from '../support/folders.js';
import { each, TestWorkspace } from '../support/workspace.js';

const root = (bodyMode) => `package SPARK is Body_Mode : constant Boolean := ${bodyMode}; end SPARK;\n`;
const where = 'external ("SPARKLIB_INSTALLED", "True"); for Externally_Built use Installed;';

/** Releases 14 and 15 swap the root package by an external variable. */
const swapping = (name) => ({
  [`${name}.gpr`]: `project ${name} is Installed := ${where} Mode := external ("SPARKLIB_BODY_MODE", "Off");
    for Source_Dirs use (project'Project_Dir & "/../../include/spark");
    case Mode is when "On" => for Excluded_Source_Files use ("spark.ads"); when others => for Excluded_Source_Files use ("spark__exec.ads"); end case;
    package Naming is case Mode is when "On" => for Spec ("SPARK") use "spark__exec.ads"; when others => null; end case; end Naming;
  end ${name};`,
  'src/spark.ads': root('False'),
  'src/spark__exec.ads': root('True'),
});

/** Release 16 reads no variable. */
const rewriting = {
  'sparklib_internal.gpr': `project SPARKlib_Internal is Installed := ${where}
    Root := project'Project_Dir & "/../../include/spark"; for Source_Dirs use (Root, Root & "/full"); end SPARKlib_Internal;`,
  'src/full/spark.ads': root('False'),
  'src/spark__exec.ads': root('True'),
};

test.each([
  ['14', swapping('sparklib_external')],
  ['15', swapping('sparklib_internal')],
  ['16', rewriting],
])('a checkout in the shape of release %s is built in body mode, from outside the workspace', async (_, files) => {
  const workspace = new TestWorkspace(checks('t', 'SPARK.Body_Mode', ['SPARK']), null);
  expect(each(await workspace.run({ sparklibSource: tempFolder(files) }), 'log')).toEqual({
    t: expect.not.stringContaining('exit status'),
  });
  expect(workspace.record('t').result.status).toBe('PASS');
});

test('the flag, the variable, workspace.json and the installation are tried in that order', async () => {
  const library = (number) => ({
    ...rewriting,
    'src/spark-origin.ads': `package SPARK.Origin is N : constant := ${number}; end SPARK.Origin;`,
  });
  const installed = (number) =>
    tempFolder({
      'bin/gnatprove': '#!/bin/sh\n',
      ...Object.fromEntries(
        Object.entries(library(number)).map(([path, text]) => [
          path.replace(/^src/, 'include/spark').replace(/^spark/, 'lib/gnat/spark'),
          text,
        ]),
      ),
    });
  const workspace = new TestWorkspace(
    Object.assign(
      {},
      ...[1, 2, 3, 4].map((number) => checks(`n${number}`, `SPARK.Origin.N = ${number}`, ['SPARK.Origin'])),
    ),
    null,
  );
  const passing = async (options) =>
    Object.values(await workspace.run(options)).flatMap(({ name, status }) => (status === 'PASS' ? [name] : []));
  workspace.env.PATH = `${join(installed(4), 'bin')}:${workspace.env.PATH}`;
  expect(await passing()).toEqual(['n4']);
  workspace.write({
    'workspace.json': JSON.stringify({ libraries: { s: { preset: 'sparklib', source: tempFolder(library(3)) } } }),
  });
  expect(await passing()).toEqual(['n3']);
  workspace.env.SPARKLIB_PROJECT_PATH = join(installed(2), 'lib/gnat');
  expect(await passing()).toEqual(['n2']);
  expect(await passing({ sparklibSource: tempFolder(library(1)) })).toEqual(['n1']);
  workspace.env.SPARKLIB_PROJECT_PATH = workspace.base;
  expect((await workspace.run()).n1).toMatchObject({
    status: 'ERROR',
    message: expect.stringContaining('SPARKLIB_PROJECT_PATH is'),
  });
});

test('a tree of links works as SPARKLIB_PROJECT_PATH, and never replaces a folder that is not ours', async () => {
  const workspace = TestWorkspace.example('coverage_test/stack');
  workspace.write({ 'theirs/lib/gnat/precious.gpr': '' });
  for (const folder of ['theirs', 'libs/sample/src'])
    expect((await workspace.command('nx-ada', ['sparklib-tree', folder])).exitCode).toBe(2);
  expect(workspace.has('theirs/lib/gnat/precious.gpr')).toBe(true);
  await workspace.command('nx-ada', ['sparklib-tree', 'tree']);
  const { stdout } = await workspace.command('nx-ada', ['sparklib-tree', 'tree']);
  workspace.write({ 'workspace.json': '{}' });
  workspace.env.SPARKLIB_PROJECT_PATH = stdout;
  expect((await workspace.run()).coverage_test__stack.status).toBe('PASS');
});

test('rewriting for body mode changes the marked lines, and no other byte', () => {
  const line = fc.constantFrom(
    ['  with SPARK_Mode => Off --  #BODYMODE', '  with SPARK_Mode => On --  #BODYMODE'],
    ['spark_mode=>OFF--  #bodymode ', 'spark_mode=>On--  #bodymode '],
    ['   pragma SPARK_Mode (Off); --  #BODYMODE', ''],
    ...['with SPARK_Mode => Off', 'SPARK_Mode => Off -- #BODYMODE', '-- caf\xe9', ''].map((kept) => [kept, kept]),
  );
  const property = fc.property(fc.array(line), fc.constantFrom('\n', '\r\n'), (lines, ending) => {
    const side = (index) => Buffer.from(lines.map((pair) => pair[index]).join(ending), 'latin1');
    expect(rewriteForBodyMode(side(0))).toEqual(side(1));
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});
