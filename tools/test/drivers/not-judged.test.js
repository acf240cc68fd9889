import { libraryProof } from '../support/open-library.js';
import { gpr } from '../support/projects.js';
import { useRecordedGnatprove, wrapped } from '../support/stand-ins.js';
import { TestWorkspace } from '../support/workspace.js';

const XFAIL = 'ALL XFAIL expected';
const SOURCE = { 'src/p.ads': 'package P with SPARK_Mode is function F return Integer is (1); end P;' };

/** A proof marked XFAIL, whose gnatprove first runs `script`. */
function proofWith(script, options, recording = 'proved') {
  const workspace = libraryProof(recording, { ...SOURCE, 'tests/p/test.opt': XFAIL }, options);
  useRecordedGnatprove(workspace, 16);
  workspace.edit('../bin/gnatprove', 'name=$(basename', `${script}\nname=$(basename`);
  return workspace;
}

test.each([
  ['a killed gnatwhy3', '', 'gnatwhy3_killed', /A tool crashed: GNAT BUG DETECTED/],
  ['a killed gnat2why', 'echo "gnatprove: error during flow analysis and proof"; exit 1', 'proved', /without judging/],
  ['a crash', 'kill -SEGV $$', 'proved', /crashed, with SIGSEGV/],
  [
    'a missing library',
    'echo "gnat2why: error while loading shared libraries: libgnat.so: no"; exit 127',
    'proved',
    /libgnat/,
  ],
  ['a refused switch', 'echo "error: wrong argument for --level"; exit 1', 'proved', /switch --level/],
  ['a report cut short', 'mkdir gnatprove; echo "{" > gnatprove/p.spark', 'proved', /p\.spark unfinished/],
  ['a check that no report has', 'echo "p.ads:1:9: medium: assertion might fail"', 'proved', /reports.*p\.ads:1:9/],
  ['a broken project', 'echo "l.gpr:1:9: unknown attribute"; exit 1', 'proved', /without judging.*l\.gpr:1:9/],
])('%s is an ERROR, which XFAIL does not hide and the cache does not keep', async (_, script, recording, message) => {
  const workspace = proofWith(script, {}, recording);
  await workspace.run();
  expect((await workspace.run()).p).toMatchObject({
    status: 'ERROR',
    cached: false,
    message: expect.stringMatching(message),
  });
});

test.each([
  ['an error in a source', 'echo "p.ads:1:1: error: GNAT BUG DETECTED is undefined"; exit 1', ''],
  ['a warning, where warnings are errors', 'echo "p.ads:1:1: warning: unused"; exit 1', '"--warnings=error"'],
  ['a check, where checks are errors', 'echo "gnatprove: unproved check messages considered as errors"; exit 1', ''],
])('%s blames the code', async (_, script, switches) => {
  const { p } = await proofWith(script, { prove: `for Switches use (${switches});` }).run();
  expect(p.status).toBe('XFAIL');
});

describe('where checks are errors', () => {
  const REFUSAL = 'echo "gnatprove: unproved check messages considered as errors"; exit 1';
  const reportWith = (attempts) => {
    const place = { file: 'p.ads', line: 1, col: 1 };
    const check = { ...place, rule: 'VC_ASSERT', severity: 'medium', check_tree: [{ proof_attempts: attempts }] };
    return `mkdir gnatprove; echo '${JSON.stringify({ proof: [check] })}' > gnatprove/p.spark`;
  };

  test.each([
    ['Unknown', 'XFAIL'],
    ['High failure', 'ERROR'],
  ])('a check on which one of two provers answered "%s" gives %s', async (result, status) => {
    const report = reportWith({ cvc5: { result }, z3: { result: 'Unknown' } });
    expect((await proofWith(`${report}; ${REFUSAL}`, {}).run()).p.status).toBe(status);
  });

  test('a replay that lacks a session is an ERROR', async () => {
    const started = '(cd "$PWD.libraries/projects/proofs/sessions"; mkdir p__f; cp p__g/* p__f)';
    const options = { yaml: 'replay: session', prove: 'for Proof_Dir use "proofs";' };
    const workspace = proofWith(`${started}; ${reportWith({})}; ${REFUSAL}`, options);
    workspace.write({ 'proofs/sessions/p__g/why3session.xml': '<why3session/>' });
    expect((await workspace.run()).p).toMatchObject({
      status: 'ERROR',
      message: expect.stringContaining('No session is recorded for p__f'),
    });
  });
});

test("a project's switch is fitted to the release in the staged copy, and doctor names one that is refused", async () => {
  const script = `case "$*" in *--nonsense*) echo "gnatprove: unrecognized option '--nonsense'"; exit 1;; esac
    [ "$2" = trial.gpr ] || grep -q checks-as-errors=on "$2" || exit 1`;
  const workspace = proofWith(script, { prove: 'for Switches use ("--checks-as-errors");' });
  expect((await workspace.run()).p.status).toBe('XPASS');
  expect(await workspace.command('nx-ada', ['doctor'])).toMatchObject({ exitCode: 0 });
  workspace.edit('l.gpr', '"--checks-as-errors"', '"--nonsense"');
  expect(await workspace.command('nx-ada', ['doctor'])).toMatchObject({
    exitCode: 1,
    all: expect.stringContaining('--nonsense'),
  });
});

describe('a build', () => {
  const program = (declarations) =>
    new TestWorkspace({
      'tests/t/test.yaml': 'driver: exec',
      'tests/t/test.opt': XFAIL,
      'tests/t/test.adb': 'procedure Test is begin null; end Test;',
      'tests/t/test.gpr': gpr('Test', `for Main use ("test.adb"); for Object_Dir use "obj"; ${declarations}`),
    });

  test.each([
    ['a missing run-time library', 'for Runtime ("Ada") use "light-nowhere";', /run-time library/],
    ['a missing compiler', 'for Target use "vax-elf";', /compiler/],
    [
      'a refused switch',
      'package Compiler is for Switches ("Ada") use ("--nonsense"); end Compiler;',
      /refused a switch/,
    ],
    [
      'a missing system library',
      'package Linker is for Switches ("Ada") use ("-lnowhere"); end Linker;',
      /library is not/,
    ],
  ])('with %s is an ERROR', async (_, declarations, message) => {
    expect((await program(declarations).run()).t).toMatchObject({
      status: 'ERROR',
      message: expect.stringMatching(message),
    });
  });

  test('whose gprbuild crashes is an ERROR', async () => {
    const workspace = program('');
    workspace.addTools({ gprbuild: wrapped('gprbuild', '[ "$1" = --version ] || kill -ABRT $$') });
    expect((await workspace.run()).t).toMatchObject({ status: 'ERROR', message: expect.stringContaining('SIGABRT') });
  });

  test('that lacks its run-time library is foreseen by doctor', async () => {
    expect(await program('for Runtime ("Ada") use "light-nowhere";').command('nx-ada', ['doctor'])).toMatchObject({
      exitCode: 1,
      all: expect.stringContaining('test.gpr asks for the run-time library light-nowhere'),
    });
    expect(await program('for Runtime ("Ada") use "default";').command('nx-ada', ['doctor'])).toMatchObject({
      exitCode: 0,
    });
  });
});

test("gnatprove's key covers Why3's theories and a compiler that comes with it", async () => {
  const workspace = libraryProof('proved', SOURCE);
  useRecordedGnatprove(workspace, 16);
  const parts = [
    'libexec/spark/share/why3/stdlib/int.mlw',
    'libexec/spark/libexec/gcc/gnat1',
    'share/spark/runtimes/r',
  ];
  const keys = new Set();
  for (const path of parts) workspace.write({ [`../${path}`]: 'old' });
  for (const path of ['unrelated', ...parts]) {
    workspace.write({ [`../${path}`]: 'newer' });
    keys.add((await workspace.run()).p.key);
  }
  expect(keys.size).toBe(4);
});
