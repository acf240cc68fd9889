import { readdirSync } from 'node:fs';
import { wrapped } from '../support/stand-ins.js';
import { each, TestWorkspace } from '../support/workspace.js';

const model = (post) =>
  `module M\n  use int.Int\n  let next (x: int) : int\n    ensures { result > x }\n    ensures { ${post} }\n  = x + 1\nend\n`;
const proof = (name, text, yaml = '') => ({
  [`tests/${name}/test.yaml`]: `driver: why3\n${yaml}`,
  [`tests/${name}/model.mlw`]: text,
});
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

test('names and explanations keep their accents', async () => {
  const workspace = new TestWorkspace({
    'tests/t/test.yaml': 'driver: why3',
    'tests/t/é.mlw': 'let f (x: bool) = assert { [@expl:é ≤ "x"] x }',
  });
  expect((await workspace.run()).t.diff).toMatch(/\+é\.mlw:1:\d+: medium: é ≤ "x" might fail/);
});
