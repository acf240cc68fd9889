import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { sharedData, testWithSharedData } from '../support/conditions.js';
import { tempFolder } from '../support/folders.js';
import { useRecordedGnatprove } from '../support/stand-ins.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

const SUPPORT = `import os, sys
os.chdir(os.path.dirname(sys.modules["__main__"].__file__))
def prove_all(**arguments):
    print(sorted(arguments.items()), os.path.isfile(os.environ["SPARKLIB_PROJECT_PATH"] + "/include/spark/spark-saturating.ads"))
`;

test("legacy tests run through upstream's support library, uncached, or say that they need it", async () => {
  const workspace = TestWorkspace.example();
  useRecordedGnatprove(workspace, 14);
  workspace.write({
    'tests/1__script/test.py': 'from test_support import prove_all\nprove_all(steps=1)\n',
    'tests/1__script/test.out': "[('steps', 1)] True\n",
    'tests/2__declared/test.yaml': 'replay: session\nprove_all:\n  sparklib: True\n  steps: 5\n',
    'tests/2__declared/test.out': "[('replay', 'session'), ('sparklib', True), ('steps', 5)] True\n",
    'tests/3__unmet/test.py': 'import no_such_module\n',
  });
  const needsLibrary = expect.stringContaining('SPARK2014_TESTSUITE_LIB');
  expect(Object.values(each(await workspace.run(), 'message'))).toEqual([needsLibrary, needsLibrary, needsLibrary]);
  workspace.env.SPARK2014_TESTSUITE_LIB = tempFolder({ 'test_support.py': SUPPORT });
  for (let round = 0; round < 2; round++) {
    await workspace.nx(['run-many', '-t', 'prove']);
    expect(each(workspace.results(), 'status')).toEqual({
      '1__script': 'PASS',
      '2__declared': 'PASS',
      '3__unmet': 'ERROR',
    });
    expect(ranAfresh(workspace.results())).toHaveLength(3);
  }
});

const sparklib = (sources, projects, answer) => ({
  [`${sources}/spark.ads`]: `package SPARK is Answer : constant := ${answer}; end SPARK;\n`,
  [`${projects}/sparklib_internal.gpr`]:
    'project SPARKlib_Internal is for Source_Dirs use ("../../include/spark"); end SPARKlib_Internal;\n',
});

test('a script gets the checkout, in whichever way it looks for the library', async () => {
  const installation = tempFolder({
    ...sparklib('include/spark', 'lib/gnat', 'installed'),
    'bin/gnatprove': '#!/bin/sh\necho "$0" "$@"\n',
    'share/spark/theory': 'shared',
  });
  const script = `import os, pathlib, shutil, subprocess
prefix = pathlib.Path(shutil.which("gnatprove")).resolve().parent.parent
print((prefix / "include/spark/spark.ads").read_text(), (prefix / "share/spark/theory").read_text())
print(subprocess.getoutput("gprbuild -q -c -P client.gpr -cargs -gnatl | grep -o 'Answer.*;'"))
print(subprocess.getoutput("gnatprove 'a  b'"))
`;
  const workspace = new TestWorkspace(
    {
      ...sparklib('checkout/src', 'checkout', 42),
      'project path': join(installation, 'lib/gnat'),
      'tests/t/test.py': script,
      'tests/t/client.gpr': 'project Client extends "sparklib_internal" is end Client;',
      'tests/t/test.out': `package SPARK is Answer : constant := 42; end SPARK;\n shared
Answer : constant := 42; end SPARK;\n${installation}/bin/gnatprove a  b\n`,
    },
    { libraries: { sparklib: { preset: 'sparklib', source: 'checkout' } } },
  );
  Object.assign(workspace.env, {
    PATH: `${installation}/bin:${workspace.env.PATH}`,
    GPR_PROJECT_PATH_FILE: workspace.path('project path'),
    SPARK2014_TESTSUITE_LIB: tempFolder({ 'test_support.py': '' }),
  });
  expect((await workspace.run()).t).toMatchObject({ status: 'PASS' });
  workspace.edit('checkout/src/spark.ads', '42', '0');
  expect((await workspace.run()).t).toMatchObject({ status: 'FAIL', diff: expect.stringContaining(':= 0;') });
});

test('a script gets the provers that there are, and a gnatprove that could not judge is an ERROR', async () => {
  const workspace = TestWorkspace.example();
  workspace.env.SPARK2014_TESTSUITE_LIB = tempFolder({ 'test_support.py': '' });
  workspace.addTools({
    gnatprove: `#!/bin/sh
case $1 in
  --version) printf '0.0w\\nWhy3\\n/bin/cvc5: 1\\n/bin/z3: 1\\n';;
  kill) kill -KILL $$;;
  *) echo "$@";;
esac`,
  });
  const calling = (name, args, baseline, opt = '') => ({
    [`tests/${name}/test.py`]: `import subprocess\nsubprocess.run(${JSON.stringify(['gnatprove', ...args])}, stderr=subprocess.DEVNULL)\n`,
    [`tests/${name}/test.out`]: `${baseline}\n`,
    [`tests/${name}/test.opt`]: opt,
  });
  const usual = ['-k', '--prover=cvc5,altergo,z3,colibri'];
  const lost = 'p.adb:1:1: warning: could not replay goal due to missing prover colibri';
  workspace.write({
    ...calling('fitted', usual, '-k --prover=cvc5,z3'),
    ...calling('differs', usual, 'other'),
    ...calling('none', ['--prover=colibri'], 'other'),
    ...calling('killed', ['kill'], 'other', 'ALL XFAIL'),
    ...calling('crashed', ['+===GNAT BUG DETECTED===+'], 'other', 'ALL XFAIL'),
    ...calling('unreplayed', [lost], 'other'),
  });
  const errorWith = (text) => ({ status: 'ERROR', message: expect.stringContaining(text) });
  expect(await workspace.run({ rewrite: true })).toMatchObject({
    fitted: { status: 'PASS', notes: ['provers left out, as they are not installed: altergo, colibri'] },
    differs: errorWith('the baseline is not rewritten'),
    none: errorWith('needs one of the provers colibri'),
    killed: errorWith('status 137'),
    crashed: errorWith('A tool crashed'),
    unreplayed: errorWith('missing prover colibri'),
  });
  const { differs } = await workspace.run({ only: ['differs'], provers: ['z3'] });
  expect(differs).toMatchObject({ status: 'FAIL', diff: expect.stringContaining('+-k --prover=z3\n') });
});

test('doctor foresees a support library that is absent, or that Python cannot load', async () => {
  const workspace = TestWorkspace.example();
  useRecordedGnatprove(workspace, 14);
  workspace.write({ 'tests/old/test.py': 'import test_support\n' });
  const doctor = (support) =>
    workspace.command('nx-ada', ['doctor'], {
      env: { SPARK2014_TESTSUITE_LIB: support && tempFolder({ 'test_support.py': support }) },
    });
  const report = (exitCode, pattern) => ({ exitCode, stdout: expect.stringMatching(pattern) });
  expect(await doctor(undefined)).toMatchObject(report(1, /PROBLEM +1 cannot run .*SPARK2014_TESTSUITE_LIB/));
  expect(await doctor('import absent')).toMatchObject(report(1, /PROBLEM +1 cannot run .*No module named 'absent'/));
  expect(await doctor(SUPPORT)).toMatchObject(report(0, /1 can run +old/));
});

test('the generator migrates what has an equivalent, and leaves the rest', async () => {
  const kept = 'prove_all:\n  filter_output: x\n';
  const workspace = new TestWorkspace({
    'tests/a/test.yaml':
      '# Slow.\nlarge: True\nreplay: session\nprove_all:\n  sparklib: True\n  no_fail: True\n  procs: 4 # Wide.\n  level: 2\n  steps: 9\n  opt: ["-u", "p.ads"]\n' +
      'session_opt:\n  level: 3\n  prover: ["cvc5", "z3"]\n',
    'tests/b/test.yaml': kept,
  });
  expect((await workspace.nx(['g', 'nx-ada:migrate-legacy'])).all).toContain('b stays a legacy test: filter_output');
  expect(parse(workspace.read('tests/a/test.yaml'))).toEqual({
    ...{ driver: 'proof', large: true, timeout: 780, jobs: 4, body_mode: false, level: 2, replay: 'session' },
    switches: ['--steps=9', '-u', 'p.ads'],
    session_opt: { level: 3, switches: ['--steps=9', '--prover=cvc5,z3', '-u', 'p.ads'] },
  });
  expect(workspace.read('tests/a/test.yaml')).toMatch(/^# Slow\.\n# Wide\./);
  expect(workspace.read('tests/a/test.gpr')).toContain('with "sparklib";');
  expect(workspace.read('tests/b/test.yaml')).toBe(kept);
});

testWithSharedData("all of upstream's declarative tests migrate", async () => {
  const workspace = new TestWorkspace({}, null);
  cpSync(join(sharedData, 'sparklib-yaml/tests'), workspace.path('tests'), { recursive: true });
  await workspace.start('chmod', ['-R', 'u+w', 'tests']);
  expect((await workspace.nx(['g', 'nx-ada:migrate-legacy'])).exitCode).toBe(0);
  const tests = Object.values((await workspace.plan()).tickets);
  expect(tests.filter(({ test, isPlain }) => isPlain && test.driver !== 'legacy')).toHaveLength(67);
});
