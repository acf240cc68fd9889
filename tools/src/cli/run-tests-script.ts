import { runTestsCommand } from './commands/run-tests.js';
import { main } from './main.js';

/** What tools/bundle.js makes a script of, for `runCompiled`. */
export const runScript = (): Promise<void> => main(runTestsCommand());
