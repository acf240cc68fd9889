import { tmpdir } from 'node:os';
import fc from 'fast-check';
import { startConversation } from '#src/process/run-process.js';
import { readSExpressions, smtInteger, Solver, valueOf, Z3_ARGS } from '#src/toolchain/z3.js';

function startSolver() {
  const conversation = startConversation({ program: 'z3', args: Z3_ARGS, cwd: tmpdir(), env: process.env });
  return new Solver({ ...conversation, finish: () => conversation.ending });
}

test('an integer survives being written and read', () => {
  const survives = (value) => valueOf(readSExpressions(smtInteger(value))[0]) === value;
  fc.assert(fc.property(fc.bigInt(), survives), { seed: 1 });
});

test('the solver gives values of every sort, and forgets each condition', async () => {
  const solver = startSolver();
  solver.send('(declare-const x Int)(declare-const b Bool)(declare-const v (_ BitVec 64))');
  const condition = '(and (= (+ x 5) 0) b (= (bvadd v (_ bv1 64)) (_ bv0 64)))';
  expect(await solver.solve(condition, ['x', 'b', 'v'])).toEqual([-5n, 1n, 2n ** 64n - 1n]);
  expect(await solver.solve('(< x x)', ['x'])).toBe('unsat');
  expect(await solver.solve('(= x 1)', ['x'])).toEqual([1n]);
  await solver.close();
});

test('a refused command or an early end is never taken for an answer', async () => {
  const solver = startSolver();
  await expect(solver.solve('(= undeclared 1)', [])).rejects.toThrow(/z3 refused a command.*undeclared/);
  await expect(solver.check('(exit)')).rejects.toThrow('z3 ended before it answered');
});
