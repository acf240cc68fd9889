import { tmpdir } from 'node:os';
import fc from 'fast-check';
import { startConversation } from '#src/process/run-process.js';
import { readSExpressions, smtInteger, Solver, smtValueOf, Z3_ARGS } from '#src/toolchain/z3.js';

const started = [];
afterEach(() => started.splice(0).forEach(({ stop }) => stop()));

function startSolver() {
  const conversation = startConversation({ program: 'z3', args: Z3_ARGS, cwd: tmpdir(), env: process.env });
  started.push(conversation);
  return new Solver({ ...conversation, finish: () => conversation.ending });
}

test('an integer survives being written and read', () => {
  const survives = (value) => smtValueOf(readSExpressions(smtInteger(value))[0]) === value;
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

describe('wherever the limit on steps falls', () => {
  /** The answers under each limit from 1 up, until there have been 20 solutions in a row. */
  async function answersByLimit(declarations, ask) {
    const solver = startSolver();
    solver.send(declarations);
    const answers = new Set();
    for (let steps = 1, solved = 0; solved < 20 && steps < 5000; steps++) {
      const answer = String(await ask(solver, steps));
      answers.add(answer);
      solved = answer === 'unknown' ? 0 : solved + 1;
    }
    await solver.close();
    return [...answers];
  }

  test('a question is solved or unknown', async () => {
    const condition = '(and (= (mod x 7) 3) (< 4 x 11) (= y (- 1 x)))';
    const ask = (solver, steps) => solver.solve(condition, ['x', 'y'], steps);
    expect(await answersByLimit('(declare-const x Int)(declare-const y Int)', ask)).toEqual(['unknown', '10,-9']);
  });

  test('so it is for a tactic', async () => {
    const declarations = '(declare-const a (_ BitVec 3))(assert (= (bvmul a a) #b100))';
    const ask = (solver, steps) => solver.check('(check-sat-using qfbv)', steps);
    expect(await answersByLimit(declarations, ask)).toEqual(['unknown', 'sat']);
  });
});
