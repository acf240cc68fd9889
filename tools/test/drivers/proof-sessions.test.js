import { readFileSync } from 'node:fs';
import { filesUnder } from '#src/files/walk.js';
import { testWithTool } from '../support/conditions.js';
import { libraryProof } from '../support/open-library.js';
import { addRecordedProof, recordedOutput, useRecordedGnatprove } from '../support/stand-ins.js';
import { TestWorkspace } from '../support/workspace.js';

const HALF = {
  'src/p.ads':
    "package P with SPARK_Mode is function Half (X : Natural) return Natural is (X / 2) with Post => Half'Result <= X; end P;",
};
const PROOF_DIR = 'for Proof_Dir use "proofs";';
const OTHERS = {
  'proofs/sessions/NOTES.md': 'why',
  'proofs/sessions/p__half/by_hand.v': 'Qed.',
  'proofs/sessions/another__proof/why3session.xml': '<why3session/>',
};

/** Gives every proof of these sessions a twin by Colibri. */
function addColibri(workspace, folder) {
  for (const name of filesUnder(workspace.path(folder)).filter((path) => path.endsWith('.xml'))) {
    const xml = workspace
      .read(`${folder}/${name}`)
      .replace('<file ', '<prover id="9" name="colibri" version="1" timelimit="0" steplimit="5" memlimit="0"/><file ')
      .replaceAll('</proof>', '</proof><proof prover="9"><result status="valid" steps="5"/></proof>');
    workspace.write({ [`${folder}/${name}`]: xml });
  }
}

test("sessions go to a library's own Proof_Dir, whose other files stay", async () => {
  const workspace = libraryProof(
    'sessions_generate',
    { ...HALF, ...OTHERS },
    { yaml: 'replay: session', prove: PROOF_DIR },
  );
  useRecordedGnatprove(workspace, 16);
  workspace.edit(
    '../bin/gnatprove',
    'cat "$all/$1/stdout.txt"',
    'cp -R proof/. "$PWD.libraries/projects/proofs"; cat "$all/$1/stdout.txt"',
  );
  await workspace.command('update-session-test', ['p']);
  const made = ['credit', 'square_grows', 'sum', 'unchecked_double'].map((name) => `ledger__${name}/why3session.xml`);
  const kept = Object.keys(OTHERS).map((path) => path.replace('proofs/sessions/', ''));
  expect(filesUnder(workspace.path('proofs/sessions')).sort()).toEqual([...made, ...kept].sort());
  expect(workspace.has('tests/p/proof')).toBe(false);
});

test.each([
  ['a library', 'proofs', 'cp -R proof/. "$PWD.libraries/projects/proofs";'],
  ['a test', 'tests/p/proof', ''],
])(
  'an update leaves as it is a session of %s that leads to a script and was not proved on',
  async (_, folder, copy) => {
    const byHand = {
      [`${folder}/sessions/lemma/why3session.xml`]: `<why3session><prover id="0" name="Coq"/><file><theory><goal name="g">
      <proof prover="0" edited="lemma.v"><result status="unknown"/></proof></goal></theory></file></why3session>`,
      [`${folder}/sessions/lemma/why3shapes.gz`]: 'shapes',
    };
    const client = { 'tests/p/test.yaml': 'driver: proof\nreplay: session', 'tests/p/p.ads': HALF['src/p.ads'] };
    const files = { ...HALF, ...byHand, ...(copy === '' && client) };
    const workspace = libraryProof('sessions_generate', files, { yaml: 'replay: session', prove: PROOF_DIR });
    useRecordedGnatprove(workspace, 16);
    workspace.edit('../bin/gnatprove', 'cat "$all/$1/stdout.txt"', `${copy} cat "$all/$1/stdout.txt"`);
    await workspace.run({ updateSessions: true });
    expect(workspace.has(`${folder}/sessions/ledger__sum/why3session.xml`)).toBe(true);
    expect(Object.keys(byHand).map((path) => workspace.read(path))).toEqual(Object.values(byHand));
  },
);

test('a replay does without a prover that no goal depends on, and leaves the sessions as they are', async () => {
  const workspace = new TestWorkspace({ 'tests/t/test.out': recordedOutput(16, 'replay_cleaned') });
  useRecordedGnatprove(workspace, 16);
  workspace.edit(
    '../bin/gnatprove',
    'name=$(basename',
    '! grep -rq "proof prover=.9" proof || exit 1\nname=$(basename',
  );
  addRecordedProof(workspace, 16, 'replay_cleaned', 'replay: session', 't');
  addColibri(workspace, 'tests/t/proof/sessions');
  expect((await workspace.run()).t.status).toBe('PASS');
  expect(readFileSync(workspace.path('tests/t/proof/sessions/ledger__sum/why3session.xml'), 'utf8')).toContain(
    'colibri',
  );
});

test.each([
  ['no folder', '', 'no folder for sessions'],
  ['no session', PROOF_DIR, 'holds none'],
])("the project's own --replay with %s is an ERROR, which doctor foresees", async (_, folder, message) => {
  const workspace = libraryProof('replay_no_session', HALF, { prove: `${folder} for Switches use ("--replay");` });
  useRecordedGnatprove(workspace, 16);
  expect((await workspace.run()).p).toMatchObject({ status: 'ERROR', message: expect.stringContaining(message) });
  expect(await workspace.command('nx-ada', ['doctor'])).toMatchObject({
    exitCode: 1,
    all: expect.stringContaining(message),
  });
});

testWithTool('gnatprove')(
  'sessions are made and replayed for a library, and for a client of it with no project',
  async () => {
    const client = {
      'tests/c/test.yaml': 'driver: proof\nreplay: session',
      'tests/c/c.ads':
        'with P; package C with SPARK_Mode is function F (X : Natural) return Natural is (X - P.Half (X)); end C;',
    };
    const workspace = libraryProof(
      '',
      { ...HALF, ...OTHERS, ...client },
      { yaml: 'replay: session', prove: PROOF_DIR },
    );
    expect(await workspace.command('update-session-test', ['p', 'c'])).toMatchObject({ exitCode: 0 });
    const paths = [
      'proofs/sessions/p__half/why3session.xml',
      'tests/c/proof/sessions/c__f/why3session.xml',
      ...Object.keys(OTHERS),
    ];
    expect(paths.filter((path) => !workspace.has(path))).toEqual([]);
    addColibri(workspace, 'proofs/sessions/p__half');
    expect(await workspace.run()).toMatchObject({ p: { status: 'PASS' }, c: { status: 'PASS' } });
    workspace.edit('src/p.ads', 'X / 2', 'X + 2');
    expect((await workspace.run()).p.status).toBe('FAIL');
  },
  900_000,
);
