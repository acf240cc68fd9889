import { HIDDEN_SOURCES, libraryProof } from '../support/open-library.js';
import { gpr } from '../support/projects.js';
import { everyGnatprove, recordedOutput } from '../support/stand-ins.js';
import { each } from '../support/workspace.js';

const LEDGER = `-- What the proof leaves open. "nx-ada accept" writes this file.
bell.adb, Bell: 1 not analysed (not in SPARK)
bump.adb, Tills.Step: 1 unproved (overflow check)
tills.adb, Tills.Add: 1 unproved (overflow check)
tills.adb, Tills.Count: 1 assumed (pragma Assume)
tills.adb, Tills.Share: 1 justified (division check)
tills.ads, Tills.Print: 1 not analysed (body not in SPARK)
tills.ads, Tills.Reset: 1 not analysed (not in SPARK)
`;
const newGaps = ({ proof }) => proof.gaps.filter(({ isNew }) => isNew).map(({ subprogram }) => subprogram);

describe.each(everyGnatprove)('with the %s', (_, provide) => {
  function library(recording, sources, options) {
    const workspace = libraryProof(recording, sources, options);
    provide(workspace);
    return workspace;
  }

  function moveEverything(workspace) {
    for (const file of ['src/tills.ads', 'src/tills.adb', 'src/bump.adb'])
      workspace.write({ [file]: `--  Moved.\n${workspace.read(file)}`, 'tests/p/recording': 'open-moved' });
  }

  test('whatever is not proved fails until it is accepted, and is never counted as proved', async () => {
    const workspace = library('open');
    const { p } = await workspace.run();
    expect(p).toMatchObject({
      status: 'FAIL',
      message: expect.stringMatching(/no ledger yet.*nx-ada accept/),
      counts: { unproved: 2, justified: 1, assumed: 1, not_analysed: 3 },
    });
    expect(p.proof.subprograms.reduce((sum, { proved }) => sum + proved, 0)).toBe(p.counts.checks - 3);
    expect(p.proof.gaps.filter(({ reason }) => reason)).toMatchObject([
      { standing: 'justified', file: 'src/tills.adb', line: 8, reason: 'a till has an owner' },
      { standing: 'assumed', file: 'src/tills.adb', line: 13, reason: 'a drawer is small' },
    ]);
    expect(p.diff).toMatch(/^\+tills\.adb, Tills\.Add.*\n +src\/tills\.adb:4:14: medium: overflow check might fail/m);
    await workspace.command('nx-ada', ['accept']);
    expect(workspace.read('tests/p/test.out')).toBe(LEDGER);
    expect((await workspace.run()).p).toMatchObject({ status: 'PASS', notes: [] });
  });

  test('one accept is enough when the project names a prover that is not installed', async () => {
    const prove = 'for Proof_Switches ("Ada") use ("--prover=cvc5,colibri");';
    const workspace = library('open', undefined, { prove });
    workspace.write({ 'workspace.json': JSON.stringify({ libraries: { l: { project: 'l.gpr' } } }) });
    expect((await workspace.run()).p.notes).toEqual([expect.stringContaining('not installed: colibri')]);
    await workspace.command('nx-ada', ['accept']);
    expect(workspace.read('tests/p/test.out')).toBe(LEDGER);
  });

  test('moved code passes, and one more check of the same kind fails', async () => {
    const workspace = library('open');
    workspace.write({ 'tests/p/test.out': LEDGER });
    moveEverything(workspace);
    const moved = (await workspace.run()).p;
    expect([moved.status, newGaps(moved)]).toEqual(['PASS', []]);
    workspace.edit('src/tills.adb', 'X := X + Y;', 'X := X + Y;\n      X := X + Y;');
    workspace.write({ 'tests/p/recording': 'open-more' });
    const more = (await workspace.run()).p;
    expect([more.status, newGaps(more)]).toEqual(['FAIL', ['Tills.Add', 'Tills.Add']]);
    expect(more.diff).toMatch(/^-tills\.adb, Tills\.Add: 1 .*\n\+tills\.adb, Tills\.Add: 2 /m);
  });

  test('an entry that is now proved is good news, and accept takes it out', async () => {
    const workspace = library('open');
    workspace.write({ 'tests/p/test.out': `${LEDGER}tills.adb, Tills.Count: 2 unproved (range check)\n` });
    expect((await workspace.run()).p).toMatchObject({
      status: 'PASS',
      notes: [expect.stringMatching(/^good news.*Tills\.Count: 2 unproved/)],
    });
    await workspace.command('nx-ada', ['accept']);
    expect(workspace.read('tests/p/test.out')).toBe(LEDGER);
  });

  test('the checks in a baseline of messages stay known when they move, and no others', async () => {
    const workspace = library('open');
    const messages = recordedOutput(14, 'open');
    workspace.write({ 'tests/p/test.out': messages });
    moveEverything(workspace);
    const neverListed = ['Bell', 'Tills.Count', 'Tills.Print', 'Tills.Reset', 'Tills.Share'];
    expect(newGaps((await workspace.run()).p).sort()).toEqual(neverListed);
    workspace.write({ 'tests/p/test.out': messages.replace(/^bump\.adb.*\n/m, '') });
    expect(newGaps((await workspace.run()).p).sort()).toEqual([...neverListed, 'Tills.Step']);
  });

  test("a split's ledgers add up to the whole's, and a unit with nothing to prove fails nothing", async () => {
    const workspace = library('open', undefined, { yaml: 'split: units' });
    await workspace.run({ rewrite: true });
    const entries = (text) => text.split('\n').slice(1, -1);
    const units = ['bell', 'tills'].flatMap((unit) => entries(workspace.read(`tests/p/test.${unit}.out`)));
    expect(units).toEqual(entries(LEDGER));
    expect(await workspace.command('run-tests', ['p'])).toMatchObject({ exitCode: 0 });
    expect(each(workspace.results(), 'status')).toEqual({
      p__bell: 'SKIP',
      p__bump: 'SKIP',
      p__coins: 'SKIP',
      p__tills: 'PASS',
    });
  });

  test('a library whose bodies are not in SPARK does not pass, whatever its ledger says', async () => {
    const workspace = library('spec-only', {
      'src/tally.ads':
        'package Tally with SPARK_Mode is procedure Up (X : in out Integer) with Post => X > 0; end Tally;',
      'src/tally.adb': 'package body Tally is procedure Up (X : in out Integer) is begin X := 0; end Up; end Tally;',
    });
    expect((await workspace.run({ rewrite: true })).p).toMatchObject({
      status: 'ERROR',
      message: expect.stringMatching(/made no check.*Tally\.Up \(body not in SPARK\)/),
    });
    expect(workspace.has('tests/p/test.out')).toBe(false);
  });

  test('a split library of generics with no instance fails the run, but a run of one unit does not', async () => {
    const sources = {
      'src/box.ads': 'package Box with SPARK_Mode is end Box;',
      'src/box-next.ads': 'generic function Box.Next (X : Integer) return Integer with SPARK_Mode;',
      'src/box-next.adb': 'function Box.Next (X : Integer) return Integer with SPARK_Mode is begin return X + 1; end;',
    };
    const workspace = library('generics', sources, { yaml: 'split: units' });
    const refusal = { exitCode: 1, all: expect.stringContaining('tests/p: gnatprove made no check in any unit') };
    expect(await workspace.command('run-tests', ['p'])).toMatchObject(refusal);
    expect(await workspace.nx(['run-many', '-t', 'prove'])).toMatchObject(refusal);
    expect(await workspace.command('run-tests', ['p__box.next'])).toMatchObject({ exitCode: 0 });
  });

  test("a generic's body is not outside SPARK when its spec has another name", async () => {
    const naming = 'package Naming is for Spec ("Box.Next") use "following.ads"; end Naming;';
    const sources = {
      'l.gpr': gpr('L', `for Source_Dirs use ("src"); for Object_Dir use "obj"; ${naming}`),
      'src/box.ads': 'package Box with SPARK_Mode is end Box;',
      'src/following.ads': 'generic function Box.Next (X : Integer) return Integer with SPARK_Mode;',
      'src/box-next.adb': 'function Box.Next (X : Integer) return Integer with SPARK_Mode is begin return X + 1; end;',
    };
    const results = await library('generics', sources, { yaml: 'split: units' }).run({ only: ['p__box.next'] });
    expect(results['p__box.next']).toMatchObject({ status: 'SKIP', counts: { not_analysed: 0 } });
  });

  test('each body that SPARK_Mode hides from gnatprove has an entry, whatever it is called and wherever it is', async () => {
    const workspace = library('hidden', HIDDEN_SOURCES);
    await workspace.run({ rewrite: true });
    expect(workspace.read('tests/p/test.out').split('\n').slice(1, -1)).toEqual([
      'cells.ads, Cells.Poke: 1 not analysed (not in SPARK)',
      'dial-log.adb, Dial.Log.Flush: 1 not analysed (not in SPARK)',
      'meters.ads, Meters: 1 not analysed (body not in SPARK)',
      'meters.ads, Meters.Put: 1 not analysed (body not in SPARK)',
      'meters.ads, Meters.Put: 1 not analysed (not in SPARK)',
      'meters.ads, Meters.Twice: 1 not analysed (not in SPARK)',
      'ports.ads, Ports: 1 not analysed (not in SPARK)',
      'ports.ads, Ports.Get: 1 not analysed (not in SPARK)',
      'ports.ads, Ports.Put: 1 not analysed (not in SPARK)',
    ]);
  });

  test("a unit's checks count although an imported file in C has its name", async () => {
    const workspace = library('open');
    workspace.edit('l.gpr', 'project L', 'with "c/c.gpr"; project L');
    workspace.write({
      'c/c.gpr': 'project C is for Languages use ("C"); for Externally_Built use "true"; end C;',
      'c/tills.c': 'int tills;',
    });
    await workspace.run({ rewrite: true });
    expect(workspace.read('tests/p/test.out')).toBe(LEDGER);
  });

  test('a counterexample is given with its check', async () => {
    const sources = {
      'src/q.ads': 'package Q with SPARK_Mode is function F (X : Natural) return Natural is (6 / X); end Q;',
    };
    const { p } = await library('counterexample', sources, { yaml: 'switches: [--counterexamples=on]' }).run();
    expect(p.proof.gaps).toMatchObject([{ kind: 'division check', counterexample: 'X = 0' }]);
  });

  test('a project that asks for flow analysis alone has proved none of its bodies', async () => {
    const sources = {
      'src/q.ads': 'package Q with SPARK_Mode is function F (X : Natural) return Natural is (6 / X); end Q;',
    };
    const { p } = await library('flow-only', sources, { prove: 'for Switches use ("--mode=flow");' }).run();
    expect(p).toMatchObject({
      status: 'FAIL',
      diff: expect.stringContaining('Q.F: 1 not analysed (flow analysis only)'),
    });
  });
});
