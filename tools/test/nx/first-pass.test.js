import { conditionsOf, readWorkspace } from '#src/nx/graph/first-pass.js';
import { defaultRunOptions } from '#src/suite/run-options.js';
import { loadWorkspace } from '#src/suite/workspace.js';
import { TestWorkspace } from '../support/workspace.js';

const options = defaultRunOptions();

test('one reading gives the same graph and the same keys as two', async () => {
  const example = TestWorkspace.example('.');
  const workspace = loadWorkspace(example.root);
  const { projects, early } = await readWorkspace(workspace, example.env, options);
  expect(Object.keys(projects).length).toBeGreaterThan(30);
  expect(await readWorkspace(workspace, example.env)).toEqual({ projects });
  expect(early.survey.tickets).toEqual((await example.plan()).tickets);

  expect(early.conditions).toBe(conditionsOf(workspace, options, { ...example.env, NX_OTHER: '1' }));
  expect(early.conditions).not.toBe(conditionsOf(workspace, options, { ...example.env, MODE: 'fast' }));
  expect(early.conditions).not.toBe(conditionsOf(workspace, { ...options, discriminants: ['large'] }, example.env));
});

test("the graph follows the workspace's library, whichever one the run tests", async () => {
  const example = TestWorkspace.example('coverage_test/stack');
  const sparklibSource = TestWorkspace.example().path('libs/sample');
  const workspace = loadWorkspace(example.root);
  expect(await readWorkspace(workspace, example.env, { ...options, sparklibSource })).toEqual(
    await readWorkspace(workspace, example.env),
  );
});
