import { setTimeout as sleep } from 'node:timers/promises';
import { jest } from '@jest/globals';
import { endLease, keyPath, publishKeys } from '#src/nx/private/key-files.js';
import { loadWorkspace } from '#src/suite/workspace.js';
import { TestWorkspace } from '../support/workspace.js';

test('a run waits for the lease that was taken first, even if its own clock says earlier', async () => {
  const files = new TestWorkspace();
  const workspace = loadWorkspace(files.root);
  const publish = (key) => {
    const tickets = [{ entry: { project: 't' }, test: { key } }];
    return publishKeys(workspace, files.path('store'), tickets, process.pid);
  };
  const published = () => files.read(`.nx/ada/${keyPath('t')}`).trim();
  const first = await publish('first');
  const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() - 1000);
  const second = publish('second');
  await sleep(100);
  clock.mockRestore();
  expect(published()).toBe('first');
  endLease(workspace, first);
  await second;
  expect(published()).toBe('second');
});
