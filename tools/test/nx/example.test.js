import { PUBLIC_DRIVERS } from '#src/drivers/table.js';
import { which } from '../support/conditions.js';
import { ranAfresh, TestWorkspace } from '../support/workspace.js';

test("the README's example passes, says what it skipped, and then comes wholly from the cache", async () => {
  const workspace = TestWorkspace.example('.');
  const run = () => workspace.nx(['run-many', '-t', 'test', 'prove', 'build'], { env: { NX_ISOLATE_PLUGINS: 'true' } });
  const first = await run();
  expect([first.exitCode, first.all]).toEqual([0, expect.stringMatching(/^Skipped \d+ tests: large test$/m)]);
  expect(/^Skipped \d+ tests: needs gnatprove/m.test(first.all)).toBe(!which('gnatprove'));
  const drivers = Object.values(workspace.results()).map(({ driver }) => driver);
  // library-replay needs SPARKlib's own recorded proofs.
  expect(PUBLIC_DRIVERS.map(({ name }) => name).filter((name) => !drivers.includes(name))).toEqual(['library-replay']);
  expect((await run()).exitCode).toBe(0);
  expect(ranAfresh(workspace.results())).toEqual([]);
}, 900_000);
