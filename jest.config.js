// Tests are plain JavaScript and import the compiled product. Commands and Nx load the bundle that ships.
export default {
  roots: ['tools/test'],
  testMatch: ['**/*.test.js'],
  transform: {},
  testTimeout: 180_000,
  // Most tests wait for child processes, so one worker for each core does not overload the machine.
  maxWorkers: '100%',
  setupFilesAfterEnv: ['./tools/test/support/clean-up.js'],
};
