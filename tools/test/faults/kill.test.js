import { killSoak } from '../support/kill-soak.js';

test('SIGKILL at a random moment loses no file, leaves no process and caches nothing wrong', async () => {
  const { faults, interrupted } = await killSoak(4, 12345);
  expect(faults).toEqual([]);
  expect(interrupted).toBeGreaterThan(0);
});
