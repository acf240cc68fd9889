// Part of the build: compiles libs/keeper, so that a machine with no C compiler can use the package.
import { buildKeeper } from '#src/process/keeper-files.js';

buildKeeper();
