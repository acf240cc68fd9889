import { Solver, z3, Z3_ARGS } from '../toolchain/z3.js';
import type { ExecOptions, TestRun } from './test-run.js';

/** Lends a Z3 process to `use`. The driver's needs must name z3. */
export async function withSolver<T>(
  run: TestRun,
  use: (solver: Solver) => Promise<T>,
  options: Pick<ExecOptions, 'timeoutSeconds'> = {},
): Promise<T> {
  const { path } = await run.setting.tools.require(z3);
  // With any status allowed, a crash of the solver is an ERROR and not a fault of the code under test.
  const process = run.converse(path, Z3_ARGS, { ...options, anyStatus: true });
  const solver = new Solver(process);
  try {
    const result = await use(solver);
    await solver.close();
    return result;
  } finally {
    process.stop();
    await process.ending;
  }
}
