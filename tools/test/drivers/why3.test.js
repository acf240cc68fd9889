import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { sessionsIn } from '#src/sessions/recorded.js';
import { wrapped } from '../support/stand-ins.js';
import { each, TestWorkspace } from '../support/workspace.js';

const model = (post) =>
  `module M\n  use int.Int\n  let next (x: int) : int\n    ensures { result > x }\n    ensures { ${post} }\n  = x + 1\nend\n`;
const proof = (name, text, yaml = '') => ({
  [`tests/${name}/test.yaml`]: `driver: why3\n${yaml}`,
  [`tests/${name}/model.mlw`]: text,
});
const errorWith = (text) => ({ status: 'ERROR', message: expect.stringContaining(text) });
const SESSION = 'tests/t/proof/sessions/model/why3session.xml';

test('Z3 proves a true model, and an unproved goal is a line of the baseline', async () => {
  const workspace = new TestWorkspace({
    ...proof('right', model('result <> x')),
    ...proof('wrong', model('result > x + 1')),
    ...proof('known', model('result > x + 1')),
    'tests/known/test.out': 'model.mlw:5:15: medium: postcondition might fail\n',
    ...proof('empty', 'module M end'),
    ...proof('malformed', 'module M goal'),
    ...proof('absent', model('true'), 'files: [other.mlw]'),
    ...proof('unprovable', model('true'), 'provers: [vampire]'),
  });
  expect(await workspace.run()).toMatchObject({
    right: { status: 'PASS', counts: { checks: 2, unproved: 0 } },
    wrong: { status: 'FAIL', proof: { gaps: [{ file: 'tests/wrong/model.mlw', line: 5 }] } },
    known: { status: 'PASS', counts: { checks: 2, unproved: 1 } },
    empty: { status: 'ERROR', message: expect.stringContaining('no goal') },
    malformed: { status: 'FAIL', log: expect.stringContaining('syntax error') },
    absent: { status: 'ERROR', message: expect.stringContaining('no file other.mlw') },
    unprovable: { status: 'ERROR', message: expect.stringContaining('no prover vampire') },
  });
});

test('a crashed prover is an ERROR, even when the baseline has its goal as unproved', async () => {
  const workspace = new TestWorkspace({
    ...proof('t', 'module M goal g: false end'),
    'tests/t/test.out': 'model.mlw:1:18: medium: goal g might fail',
  });
  expect((await workspace.run()).t.status).toBe('PASS');
  workspace.addTools({ z3: wrapped('z3', 'case "$1" in -version|--version) ;; *) exit 3;; esac') });
  expect((await workspace.run()).t).toMatchObject({ status: 'ERROR', message: expect.stringContaining('crashed') });
});

test('sessions are made, made again alike, and really replayed', async () => {
  const workspace = new TestWorkspace(proof('t', model('result <> x'), 'replay: session'));
  expect((await workspace.run()).t).toMatchObject({
    status: 'ERROR',
    message: expect.stringContaining('update-session-test'),
  });
  expect((await workspace.run({ updateSessions: true })).t.status).toBe('PASS');
  const recorded = workspace.read(SESSION);
  await workspace.run({ updateSessions: true });
  expect(workspace.read(SESSION)).toBe(recorded);
  expect(readdirSync(workspace.path('tests/t/proof'), { recursive: true }).sort()).toEqual([
    'sessions',
    'sessions/model',
    'sessions/model/why3session.xml',
  ]);

  const session = (name, text = recorded) => ({ [SESSION.replace('/t/', `/${name}/`)]: text });
  workspace.write({
    ...proof('now_false', model('result = x'), 'replay: session'),
    ...session('now_false'),
    ...proof('more_goals', model('result <> x } ensures { result >= x'), 'replay: session'),
    ...session('more_goals'),
    ...proof('no_proofs', model('result <> x'), 'replay: session'),
    ...session('no_proofs', recorded.replaceAll(/<proof .*?<\/proof>/gs, '')),
    ...proof('other_z3', model('result <> x'), 'replay: session'),
    ...session('other_z3', recorded.replace(/(name="Z3" version=")[^"]*/, '$14.0')),
  });
  expect(each(await workspace.run(), 'status')).toEqual({
    t: 'PASS',
    now_false: 'FAIL',
    more_goals: 'ERROR',
    no_proofs: 'FAIL',
    other_z3: 'PASS',
  });
  expect(workspace.read(SESSION)).toBe(recorded);
});

test('an update whose proof fails to run leaves the recorded sessions', async () => {
  const workspace = new TestWorkspace({ ...proof('t', 'module M goal', 'replay: session'), [SESSION]: 'old' });
  expect((await workspace.run({ updateSessions: true })).t.status).toBe('FAIL');
  expect(workspace.read(SESSION)).toBe('old');
});

const lemma = (claim) => `module Facts use int.Int lemma fact: forall x: int. ${claim} end\n`;

test('every file is proved, at any depth, so no false lemma proves a model', async () => {
  const files = (name, library, yaml) => ({
    ...proof(name, 'module M use int.Int use lib.facts.Facts goal g: forall x: int. x * 0 = 1 end', yaml),
    [`tests/${name}/${library}`]: lemma('x < x'),
    [`tests/${name}/other/facts.mlw`]: lemma('x <= x'),
  });
  const results = await new TestWorkspace({
    ...files('mlw', 'lib/facts.mlw'),
    ...files('why', 'lib/facts.why'),
    ...files('chosen', 'lib/facts.mlw', 'files: [model.mlw]'),
  }).run();
  const failsIn = (file) => ({ status: 'FAIL', counts: { checks: 3, unproved: 1 }, proof: { gaps: [{ file }] } });
  expect(results).toMatchObject({
    mlw: failsIn('tests/mlw/lib/facts.mlw'),
    why: failsIn('tests/why/lib/facts.why'),
    chosen: { status: 'PASS', notes: [expect.stringMatching(/^Not proved.*: lib\/facts.mlw, other\/facts.mlw/)] },
  });
});

test('each file has a session of its own, whatever its name, unless it has no goal', async () => {
  const paths = ['model/facts.mlw', 'model/deeper/facts.mlw', 'lib/facts.mlw', 'lib/facts.why'];
  const workspace = new TestWorkspace({
    ...proof('t', model('result <> x'), 'replay: session'),
    ...Object.fromEntries(paths.map((path) => [`tests/t/${path}`, lemma('x <= x + 1')])),
    'tests/t/lib/types.mlw': 'module Types type t end',
  });
  const proved = { status: 'PASS', counts: { checks: 6, unproved: 0 } };
  expect((await workspace.run({ updateSessions: true })).t).toMatchObject(proved);
  expect(sessionsIn(workspace.path('tests/t/proof/sessions')).map(dirname).sort()).toEqual([
    'lib/facts',
    'lib/facts.why',
    'model',
    'model/deeper/facts',
    'model/facts',
  ]);
  expect((await workspace.run()).t).toMatchObject(proved);
  workspace.write({ 'tests/t/model/facts.mlw': lemma('x < x') });
  expect((await workspace.run()).t).toMatchObject({
    status: 'FAIL',
    proof: { gaps: [{ file: 'tests/t/model/facts.mlw' }] },
  });
  workspace.write({ 'tests/t/new/facts.mlw': lemma('x = x') });
  expect((await workspace.run()).t).toMatchObject(errorWith('No session is recorded for new/facts.mlw'));
});

test('a prover that no goal depends on need not be installed', async () => {
  const workspace = new TestWorkspace(proof('t', model('result <> x'), 'replay: session'));
  await workspace.run({ updateSessions: true });
  const declared = workspace.read(SESSION).replace('<file', '<prover id="1" name="Vampire" version="1" /><file');
  const byVampire = '<proof prover="1"><result status="valid" time="0" steps="1" /></proof>';
  const replaying = (name, session) => ({
    ...proof(name, model('result <> x'), 'replay: session\nprovers: [vampire]'),
    [SESSION.replace('/t/', `/${name}/`)]: session,
  });
  workspace.write({
    ...proof('spare', model('result <> x'), 'provers: [vampire, z3]'),
    ...proof('wanted', model('result = x'), 'provers: [z3, vampire]'),
    ...replaying('spare_in_session', declared.replaceAll('</proof>', `</proof>${byVampire}`)),
    ...replaying('wanted_in_session', declared.replace(/<proof .*?<\/proof>/s, byVampire)),
  });
  expect(await workspace.run()).toMatchObject({
    spare: { status: 'PASS' },
    wanted: errorWith('no prover vampire'),
    spare_in_session: { status: 'PASS' },
    wanted_in_session: errorWith('no prover Vampire'),
  });
});

test('doctor foresees a test that has none of its provers', async () => {
  const workspace = new TestWorkspace({
    ...proof('spare', model('true'), 'provers: [vampire, z3]'),
    ...proof('stuck', model('true'), 'provers: [vampire]'),
  });
  expect(await workspace.command('nx-ada', ['doctor'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/1 can run +spare\n +PROBLEM +1 cannot run .*no prover vampire/),
  });
});

describe('a tool that breaks down is an ERROR, which XFAIL does not hide', () => {
  const during = (command, fault) => ({ why3: wrapped('why3', `[ "$1" != ${command} ] || { ${fault}; }`) });
  const prover = (fault) => ({ z3: wrapped('z3', `case "$1" in -version|--version) ;; *) ${fault};; esac`) });
  test.each([
    ['Why3 crashes', during('prove', 'kill -SEGV $$')],
    ['Why3 refuses a switch', during('prove', 'set -- "$@" --no-such-switch')],
    ['Why3 stops with the status of an unproved goal', during('prove', 'exit 2')],
    [
      'Why3 warns and then fails',
      during('prove', `echo 'File "./model.mlw", line 1, characters 1-2:\nwarning: x' >&2; exit 1`),
    ],
    ['a prover is killed', prover('kill -KILL $$')],
    ['a prover cannot be loaded', prover('exit 127')],
  ])('%s', async (_, tools) => {
    const workspace = new TestWorkspace({ ...proof('t', model('result <> x')), 'tests/t/test.opt': 'ALL XFAIL\n' });
    workspace.addTools(tools);
    expect((await workspace.run()).t.status).toBe('ERROR');
  });

  test('in a replay too', async () => {
    const workspace = new TestWorkspace(proof('t', model('result <> x'), 'replay: session'));
    await workspace.run({ updateSessions: true });
    for (const tools of [during('replay', 'exit 1'), { ...during('none', ':'), ...prover('kill -KILL $$') }]) {
      workspace.addTools(tools);
      expect((await workspace.run()).t.status).toBe('ERROR');
    }
  });
});

test('names and explanations keep their accents', async () => {
  const workspace = new TestWorkspace({
    'tests/t/test.yaml': 'driver: why3',
    'tests/t/é.mlw': 'let f (x: bool) = assert { [@expl:é ≤ "x"] x }',
  });
  expect((await workspace.run()).t.diff).toMatch(/\+é\.mlw:1:\d+: medium: é ≤ "x" might fail/);
});
