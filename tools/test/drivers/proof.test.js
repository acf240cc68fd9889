import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { addRecordedProof, recordedOutput, recordings, useRecordedGnatprove } from '../support/stand-ins.js';
import { each, TestWorkspace } from '../support/workspace.js';

describe.each([
  [12, 'cvc4', { checks: 9, unproved: 5 }],
  [14, 'cvc5', { checks: 13, unproved: 5 }],
  [16, 'cvc5', { checks: 13, unproved: 5 }],
])('on the recorded output of gnatprove %i', (version, cvc, counts) => {
  function withProofs(...proofs) {
    const workspace = new TestWorkspace();
    const commands = useRecordedGnatprove(workspace, version);
    for (const proof of proofs) addRecordedProof(workspace, version, ...[proof].flat());
    return { workspace, commands };
  }

  test('an exit status of 0 is told apart by what the .spark files say', async () => {
    const { workspace } = withProofs(
      'proved',
      'unproved',
      'no_spark_mode',
      'compile_error',
      'prover_not_installed_altergo_only',
    );
    workspace.write({
      'tests/prover_not_installed_altergo_only/test.out': recordedOutput(version, 'prover_not_installed_altergo_only'),
    });
    expect(await workspace.run()).toMatchObject({
      proved: { status: 'PASS', counts: { unproved: 0 } },
      unproved: {
        status: 'FAIL',
        counts,
        diff: expect.stringContaining('+meter.adb:9:21: medium: divide by zero might fail'),
      },
      no_spark_mode: { status: 'ERROR', message: expect.stringContaining('analysed nothing') },
      compile_error: { status: 'FAIL', message: 'non-zero status code', failedBuild: { hasWarnings: false } },
      prover_not_installed_altergo_only: {
        status: 'ERROR',
        message: expect.stringContaining('altergo crashed or could not start'),
      },
    });
  });

  test("the command is upstream's, with the provers that are installed", async () => {
    const { workspace, commands } = withProofs([
      'proved',
      'jobs: 4\nlevel: 2\nsteps: 9\nswitches: [--no-inlining, --checks-as-errors=on]',
    ]);
    const { proved } = await workspace.run({ cores: 3, noCache: true });
    expect(commands()).toEqual([
      '-P test.gpr -U -k --quiet --output=oneline --report=fail --warnings=continue --mode=all -j3 --memlimit=2000 ' +
        `--level=2 --prover=${cvc},z3 --no-inlining --checks-as-errors${version === 12 ? '' : '=on'}`,
    ]);
    expect(proved.notes).toEqual([expect.stringContaining('altergo, colibri')]);
  });

  test('a baseline is rewritten only with the provers chosen, and removed when empty', async () => {
    const { workspace } = withProofs('unproved', 'proved');
    workspace.write({ 'tests/proved/test.out': 'stale\n' });
    expect((await workspace.run({ rewrite: true })).unproved).toMatchObject({
      status: 'ERROR',
      message: expect.stringContaining(`--provers=${cvc},z3`),
    });
    expect(workspace.has('tests/unproved/test.out')).toBe(false);
    const chosen = { provers: [cvc, 'z3'] };
    expect((await workspace.run({ rewrite: true, ...chosen })).unproved.message).toBe(
      'unexpected output (baseline updated)',
    );
    expect(workspace.has('tests/proved/test.out')).toBe(false);
    expect(each(await workspace.run(chosen), 'status')).toEqual({ proved: 'PASS', unproved: 'PASS' });
  });

  test('a baseline that has the analysis report keeps it', async () => {
    const { workspace } = withProofs('proved');
    workspace.write({ 'tests/proved/test.out': 'Analyzed 2 units\n' });
    const options = { provers: ['z3'] };
    expect((await workspace.run({ rewrite: true, ...options })).proved.diff).toContain('+Analyzed 1 unit');
    expect(workspace.read('tests/proved/test.out')).toMatch(
      /^Analyzed 1 unit\nin unit tank.*\n {2}Tank at tank\.ads flow analyzed/,
    );
    expect((await workspace.run(options)).proved.status).toBe('PASS');
  });

  test('a replay that lacks its sessions or their prover is an ERROR that says so', async () => {
    const replay = (name) => ['replay_cleaned', 'replay: session', name];
    const { workspace } = withProofs(...['whole', 'none', 'damaged', 'foreign', 'partial'].map(replay));
    const session = 'proof/sessions/ledger__sum/why3session.xml';
    workspace.write({
      'tests/whole/test.out': recordedOutput(version, 'replay_cleaned'),
      [`tests/damaged/${session}`]: '<why3session>',
    });
    rmSync(workspace.path('tests/none/proof'), { recursive: true });
    rmSync(workspace.path('tests/partial', session));
    workspace.edit(`tests/foreign/${session}`, cvc.toUpperCase(), 'Alt-Ergo');
    expect(each(await workspace.run(), 'message')).toEqual({
      whole: '',
      none: expect.stringContaining('proof/sessions holds none'),
      damaged: expect.stringContaining('is damaged'),
      foreign: expect.stringContaining('sessions need altergo'),
      partial: expect.stringContaining('No session is recorded for ledger__sum'),
    });
  });

  test('sessions are made with session_opt, cleaned, and replayed with the usual settings', async () => {
    const { workspace, commands } = withProofs([
      'sessions_generate',
      'replay: session\nlevel: 1\nsession_opt: {steps: 7}',
      't',
    ]);
    expect((await workspace.run({ updateSessions: true })).t.message).toContain('Sessions are not updated');
    expect(workspace.has('tests/t/proof')).toBe(false);
    const { t } = await workspace.run({ updateSessions: true, rewrite: true, provers: [cvc, 'z3'], cores: 2 });
    expect(commands()).toEqual([
      expect.stringMatching(/-j2 \S+ --steps=7 /),
      expect.stringMatching(/-j1 \S+ --replay --level=1 /),
    ]);
    expect([t.status, workspace.has('tests/t/test.out')]).toEqual(['FAIL', false]);
    const path = 'proof/sessions/ledger__unchecked_double/why3session.xml';
    expect(readFileSync(join(recordings(version), 'sessions_generate', path), 'utf8')).toMatch(/status="(?!valid)/);
    expect(workspace.read(`tests/t/${path}`)).not.toMatch(/status="(?!valid)/);
    expect(readdirSync(workspace.path('tests/t/proof'))).toEqual(['sessions']);
  });

  test("the example's profiles and proofs pass, and a broken contract fails them with a diff", async () => {
    const workspace = TestWorkspace.example('build_test', 'library_proof/arithmetic');
    useRecordedGnatprove(workspace, version);
    const results = await workspace.run({ discriminants: ['large'] });
    expect(Object.values(each(results, 'status'))).toEqual(['PASS', 'PASS', 'PASS', 'PASS']);
    expect(results.build_test__checked.notes.join()).toContain(
      '--debug-disable-prover-feedback --debug-no-cache-output',
    );
    workspace.edit('libs/sample/src/spark-saturating.ads', 'Wide (X) + Wide (Y)', 'Wide (X) - Wide (Y)');
    const broken = await workspace.run({ only: ['build_test__unchecked', 'library_proof__arithmetic'] });
    const failure = {
      status: 'FAIL',
      diff: expect.stringMatching(/^\+spark-saturating\.ads:13:\d+: medium: postcondition might fail/m),
    };
    expect(Object.values(broken)).toMatchObject([failure, failure]);
  });
});

test('library-replay stages the whole library as a checkout, and makes its Coq files first', async () => {
  const workspace = TestWorkspace.example();
  const commands = useRecordedGnatprove(workspace, 14);
  addRecordedProof(workspace, 14, 'replay_cleaned', '', 'main');
  workspace.write({
    'tests/main/test.yaml': 'driver: library-replay',
    'tests/main/test.out': recordedOutput(14, 'replay_cleaned'),
    'libs/sample/proof/Coq/lemma.ctx': '',
    'libs/sample/Makefile':
      'generate:\n\ttest -f src/spark-saturating.ads -a -f sparklib_internal.gpr -a -f proof/Coq/lemma.ctx\n',
  });
  expect((await workspace.run()).main).toMatchObject({
    status: 'PASS',
    log: expect.stringContaining('$ make -B generate'),
  });
  expect(commands().at(-1)).toMatch(/-XSPARKLIB_INSTALLED=False -XSPARKLIB_BODY_MODE=On .* --replay --prover=cvc5,z3 /);
});

test('a manifest takes the place of the provers and limits', async () => {
  const workspace = new TestWorkspace();
  const commands = useRecordedGnatprove(workspace, 14);
  addRecordedProof(workspace, 14, 'proved', 'manifest: proof/manifest');
  await workspace.run();
  expect(commands()).toEqual([expect.stringMatching(/--memlimit=2000 --proof-manifest-dir=proof\/manifest$/)]);
});
