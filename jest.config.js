// Tests are plain JavaScript and import the compiled product, so that c8 sees the same files as users run.
export default {
  roots: ['tools/test'],
  testMatch: ['**/*.test.js'],
  transform: {},
  testTimeout: 180_000,
  // Most tests wait for child processes, so one worker for each core does not overload the machine.
  maxWorkers: '100%',
  setupFilesAfterEnv: ['./tools/test/support/clean-up.js'],
};
