import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readShards } from '#src/report/shards/shard-file.js';
import { fixtures, tempFolder } from '../support/folders.js';
import { each, TestWorkspace } from '../support/workspace.js';

const FOLDER = join(fixtures, 'shards-0.2.0');
const written = JSON.parse(readFileSync(join(FOLDER, 'shard-1-of-1.json'), 'utf8'));
const resultsIn = (folder) => [...readShards([folder]).values()][0].results;

function migrated(proof) {
  const shard = { ...written, results: [{ ...written.results[0], proof }] };
  return resultsIn(tempFolder({ 'shard-1-of-1.json': JSON.stringify(shard) }))[0].proof;
}

test('a shard of 0.2.0 keeps all that it held, and its unproved checks are new where their test failed', () => {
  const results = resultsIn(FOLDER);
  const rest = (result) => ({ ...result, proof: undefined, notes: undefined });
  expect(results.map(rest)).toEqual(written.results.map(rest));
  const [failing, known, model, plain, proved] = results;
  expect(failing.proof.subprograms).toEqual([{ unit: 'meter', subprogram: '', proved: 8 }]);
  expect(failing.proof.gaps.map(({ kind, isNew }) => [kind, isNew])).toEqual(
    ['overflow check', 'divide by zero', 'array index check', 'is not initialized', 'postcondition'].map((kind) => [
      kind,
      true,
    ]),
  );
  expect(known.proof.gaps[4]).toEqual({
    standing: 'unproved',
    kind: 'postcondition',
    unit: 'meter',
    subprogram: '',
    file: 'tests/known/meter.ads',
    line: 7,
    column: 51,
    message: 'medium: postcondition might fail',
    isNew: false,
  });
  expect(model.proof.gaps).toMatchObject([{ unit: 'model.mlw', isNew: true }]);
  expect(plain).toEqual(written.results[3]);
  expect(proved.notes).toEqual([...written.results[4].notes, expect.stringContaining('counted justified checks')]);
});

test('each unit keeps its number of unproved checks, whatever the messages say', () => {
  const message = (file) => ({ file, line: 1, column: 1, severity: 'medium', message: 'range check might fail' });
  const units = ['instance', 'own', 'silent'].map((name) => ({ name, checks: 3, unproved: 1 }));
  const { gaps } = migrated({ units, unproved: [message('src/generic.adb'), message('src/own.adb')] });
  expect(gaps.map(({ unit, file }) => [unit, file])).toEqual([
    ['instance', 'src/generic.adb'],
    ['own', 'src/own.adb'],
    ['silent', 'tests/failing/test.yaml'],
  ]);
  expect(migrated({ units: [], unproved: [message('src/own.adb')] }).gaps).toMatchObject([{ unit: 'own' }]);
});

test('a damaged proof is refused', () => {
  expect(() => migrated({ units: [] })).toThrow('shard-1-of-1.json: results.0.proof.unproved: ');
});

test('nx-ada merge reports it whole', async () => {
  const workspace = new TestWorkspace();
  const { exitCode, stdout, stderr } = await workspace.command('nx-ada', ['merge', FOLDER]);
  expect([exitCode, stderr]).toEqual([1, '']);
  expect(stdout).toContain('Proof in 4 tests: 22 proved, 0 justified, 0 assumed, 11 unproved, 0 not analysed.');
  expect(each(workspace.results(), 'status')).toEqual({
    failing: 'FAIL',
    known: 'PASS',
    model: 'FAIL',
    plain: 'PASS',
    proved: 'PASS',
  });
  const { results } = JSON.parse(workspace.read('out/unproved.sarif')).runs[0];
  expect(results.map(({ level }) => level)).toEqual([...Array(6).fill('error'), ...Array(5).fill('note')]);
});

test("the mains and benchmarks of a group are taken out of 0.2.0's tables, which stay", () => {
  const tables = [
    { title: 'Mains', columns: ['Main', 'Verdict', 'Message'], rows: [{ cells: ['speed', 'passed', ''] }] },
    { title: 'Benchmarks', columns: ['benchmark', 'mean_ns'], rows: [{ cells: ['call', '2.5'] }] },
  ];
  const shard = { ...written, results: [{ ...written.results[3], driver: 'expect', tables }] };
  expect(resultsIn(tempFolder({ 'shard-1-of-1.json': JSON.stringify(shard) }))).toMatchObject([
    { tables, mains: ['speed'], benchmarks: [{ benchmark: 'call', mean_ns: '2.5' }] },
  ]);
});
