import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../../support/folders.js';
import { addRecordedProof, recordedGnatprove } from '../../support/stand-ins.js';
import { TestWorkspace } from '../../support/workspace.js';
import { moved, recordedTrees } from './support/recorded-trees.js';

const PROVED = { proved: 1, reused: 0 };
const REUSED = { proved: 0, reused: 1 };

/** A recorded gnatprove that first calls a recorded gnatwhy3 as the real one does, on the tree of `q__first`. */
function playBack(release, treesOf = release) {
  const { before, answer } = recordedTrees(treesOf);
  const workspace = new TestWorkspace();
  // Tools are given no place outside the stage, so the recording travels as the test's own Ada files.
  const call = `PATH='${workspace.base}/libexec/spark/bin':$PATH; mkdir -p why3; cp tree.ada why3/q__first.gnat-json
cp conf.ada why3/why3.conf; switches=$(cat switches.ada)
(cd why3; spark_semaphore_wrapper ${release === 14 ? 'why3server1' : ''} gnatwhy3 $switches -j 4 --entity 7 "$PWD/q__first.gnat-json" >got 2>&1)
. ./after.ada
`;
  workspace.addTools({
    gnatprove: recordedGnatprove(release, '/dev/null').replace('name=$(', () => `${call}name=$(`),
    spark_semaphore_wrapper: '#!/bin/sh\necho not intercepted\n',
  });
  writeFiles(workspace.base, {
    'libexec/spark/bin/gnatwhy3': '#!/bin/sh\necho "$*" >args; sh ../during.ada; cat ../answer.ada\n',
    'libexec/spark/share/why3/theories/int.mlw': '',
    'libexec/spark/share/why3/drivers/z3.drv': '',
    'share/spark/theories/ada__model.mlw': '',
  });
  addRecordedProof(workspace, release, 'proved', '', 't');
  const usual = {
    tree: before.q__first,
    answer,
    conf: '',
    switches: '--steps 200 --proof-dir ../proof',
    during: '',
    after: '',
  };
  let runs = 0;
  const prove = async (changes = {}, options = {}) => {
    for (const [name, text] of Object.entries({ ...usual, ...changes }))
      workspace.write({ [`tests/t/${name}.ada`]: text });
    workspace.write({ 'tests/t/test.yaml': `driver: proof\ntimeout: ${300 + runs++}` });
    const { t } = await workspace.run({ cleanup: 'none', ...options });
    const left = (name) => readFileSync(join(t.ran.keptIn, 'why3', name), 'utf8');
    return { ...t, tally: t.ran.subprograms, left };
  };
  return { workspace, prove, ...usual };
}

test.each([14, 16])("with gnatprove %i, a moved subprogram is answered with today's checks", async (release) => {
  const { prove, tree, answer } = playBack(release);
  const first = await prove();
  expect([first.status, first.tally, first.left('got')]).toEqual(['PASS', PROVED, answer]);
  expect(first.left('args')).toMatch(/^--steps 200 .* -j 1 --entity 7 /);
  const second = await prove({ tree: moved(tree, 20) });
  expect(second.tally).toEqual(REUSED);
  expect(JSON.parse(second.left('got'))).toMatchObject({ entity: 7, results: [{ id: 20 }, { id: 21 }, { id: 22 }] });
  expect((await prove({}, { storeFolder: undefined })).tally).toEqual(PROVED);
});

test('all else that gnatwhy3 is given is in the key', async () => {
  const { workspace, prove, tree, switches } = playBack(16);
  const renumbered = { tree: tree.replaceAll('temp___expr_18', 'temp___expr_9018') };
  const tallyAfter = async (files, changes) => {
    writeFiles(workspace.base, files);
    return (await prove(changes)).tally;
  };
  const session = 'workspace/tests/t/proof/sessions/q__first/why3session.xml';
  await prove();
  expect(await tallyAfter({ 'workspace/tests/t/notes.txt': 'more' }, renumbered)).toEqual(REUSED);
  expect(await tallyAfter({}, { switches: switches.replace('200', '100') })).toEqual(PROVED);
  expect(await tallyAfter({}, { conf: 'command = "fake_cvc5"' })).toEqual(PROVED);
  expect(await tallyAfter({ 'share/spark/theories/ada__model.mlw': 'axiom a: false' })).toEqual(PROVED);
  expect(await tallyAfter({ 'bin/z3': '#!/bin/sh\n' })).toEqual(PROVED);
  expect(await tallyAfter({ [session]: '<why3session/>' })).toEqual(PROVED);
  expect(await tallyAfter({ [session.replace('first', 'other')]: '<why3session/>' }, renumbered)).toEqual(REUSED);
  // A session that names things holds the tree to its own names, and may lead to any of the test's files.
  expect(await tallyAfter({ [session]: '<transf name="induction" arg1="temp___expr_181"/>' })).toEqual(PROVED);
  expect(await tallyAfter({}, { tree: moved(tree, 3) })).toEqual(REUSED);
  expect(await tallyAfter({}, renumbered)).toEqual(PROVED);
  expect(await tallyAfter({ 'workspace/tests/t/proof/Coq/lemma.v': 'Admitted.' })).toEqual(PROVED);
  rmSync(join(workspace.base, session));
  expect(await tallyAfter({})).toEqual(REUSED);
  expect(await tallyAfter({ 'workspace/tests/t/proof/_theories/int.mlw': '' })).toEqual(PROVED);
}, 60_000);

test.each([
  ['a check was not proved', ({ answer }) => ({ answer: answer.replace('"result":true', '"result":false') })],
  ['the tree was replaced meanwhile', () => ({ during: 'echo >>q__first.gnat-json' })],
  ['the wrapper was killed', () => ({ during: 'kill -9 $(cut -d" " -f4 /proc/$PPID/stat) $PPID' })],
])('nothing is kept if %s', async (_, changes) => {
  const played = playBack(16);
  await played.prove(changes(played));
  expect((await played.prove()).tally).toEqual(PROVED);
});

test.each([
  ['runs out of time', 'sleep 60', 'FAIL', REUSED],
  ['is killed', 'kill -9 $$', 'ERROR', PROVED],
])('what was proved before gnatprove %s is kept only if its reads are known', async (_, after, status, tally) => {
  const { prove } = playBack(16);
  expect((await prove({ after }, { timeoutFactor: 0.01 })).status).toBe(status);
  expect((await prove()).tally).toEqual(tally);
});

test("gnatprove's own semaphore is no input", async () => {
  const { prove } = playBack(14);
  const semaphore = `/dev/shm/sem.why3server-test-${process.pid}`;
  try {
    await prove({ after: `rm -f ${semaphore}; : >${semaphore}` });
    expect((await prove()).tally).toEqual(REUSED);
  } finally {
    rmSync(semaphore, { force: true });
  }
});

test('a release that is not known is left to itself', async () => {
  const { tally, left } = await playBack(12, 14).prove();
  expect([tally, left('got')]).toEqual([undefined, 'not intercepted\n']);
});

test('the summary and results.json say what was reused', async () => {
  const { workspace, prove, tree } = playBack(16);
  await prove({}, { storeFolder: workspace.path('store') });
  workspace.write({ 'tests/t/tree.ada': moved(tree, 1) });
  const { all } = await workspace.command('run-tests', [], { env: { NX_ADA_CACHE_DIR: workspace.path('store') } });
  expect(all).toContain('Subprograms: 0 proved afresh, 1 reused.');
  expect(workspace.results().t.subprograms).toEqual(REUSED);
});
